"""A command lives for about a second, and most of that is Python's own overhead."""

import atexit
import gc
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec


class _NoPandas(MetaPathFinder, Loader):
    """The driver and pyarrow import pandas if they can. No command needs it."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name == "pandas" else None

    def exec_module(self, module: object) -> None:
        raise ModuleNotFoundError("lbdgraph's commands run without pandas", name="pandas")


def hurry() -> None:
    gc.set_threshold(1_000_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # nor is there any point in collecting on the way out
    sys.meta_path.insert(0, _NoPandas())
