"""The few machine operations that numba has no word for. LLVM fits them to any processor."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

_I32 = ir.IntType(32)
_LANES = ir.VectorType(_I32, 64)
_FLOATS = ir.VectorType(ir.FloatType(), 8)


@njit(inline="always")
def random_word(key: np.uint64, position: int) -> np.uint64:
    """Word number `position` of the SplitMix64 stream that `key` starts."""
    z = key + np.uint64(position + 1) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@intrinsic
def popcount(typing: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, args: builder.ctpop(*args)


@intrinsic
def prefetch(typing: Any, array: Any, position: Any) -> Any:
    """Start fetching the cache line of one element of a contiguous array, counted flat."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(1), _I32(3), _I32(1)])

    return types.void(array, types.int64), generate


@intrinsic
def add_where(typing: Any, tally: Any, position: Any, word: Any, weight: Any) -> Any:
    """tally[position + i] += weight for each bit i set in the word, as masked vector additions."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, args), _LANES.as_pointer())
        old = builder.load(address, align=4)
        mask = builder.bitcast(args[2], ir.VectorType(ir.IntType(1), 64))
        new = builder.select(mask, builder.add(old, _broadcast(builder, args[3])), old)
        builder.store(new, address, align=4)

    return types.void(tally, types.int64, types.uint64, types.int32), generate


@intrinsic
def bits_above(typing: Any, tally: Any, position: Any, threshold: Any) -> Any:
    """The word whose bit i says whether tally[position + i] > threshold."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.bitcast(_address(context, builder, signature, args), _LANES.as_pointer())
        above = builder.icmp_signed(
            ">", builder.load(address, align=4), _broadcast(builder, args[2])
        )
        return builder.bitcast(above, ir.IntType(64))

    return types.uint64(tally, types.int64, types.int32), generate


@intrinsic
def add_product(typing: Any, sums: Any, position: Any, weights: Any, at: Any, amounts: Any) -> Any:
    """sums[position + i] += weights[at + i] * amounts[i] for eight floats, in one instruction."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def eight(array: int, offset: Any) -> Any:
            data = context.make_array(signature.args[array])(context, builder, args[array]).data
            return builder.bitcast(builder.gep(data, [offset]), _FLOATS.as_pointer())

        target, factors = eight(0, args[1]), (eight(2, args[3]), eight(4, _I32(0)))
        product = builder.fmul(*(builder.load(factor, align=4) for factor in factors))
        builder.store(builder.fadd(builder.load(target, align=4), product), target, align=4)

    return types.void(sums, types.int64, weights, types.int64, amounts), generate


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _broadcast(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_LANES(ir.Undefined), value, _I32(0))
    return builder.shuffle_vector(first, first, _LANES([0] * 64))
