"""How every numba kernel is compiled: cached, and free of the GIL so that threads can share it."""

from collections.abc import Callable
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _QuickCache(FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, a third of a query's time. Finished machine
        # code needs only the runtime.
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def kernel[F: Callable[..., Any]](function: F, **options: Any) -> F:
    """Numba checks no bounds, so a kernel's caller checks the shapes."""
    compiled = njit(nogil=True, error_model="numpy", **options)(function)
    compiled._cache = _QuickCache(function)
    return compiled


def fast_kernel[F: Callable[..., Any]](function: F) -> F:
    """One whose sums may be reordered, which lets them be vectorised."""
    return kernel(function, fastmath=True)
