"""A command lives for about a second, and most of that is Python's own overhead."""

import atexit
import gc
import sys
from importlib.abc import MetaPathFinder


class _NoPandas(MetaPathFinder):
    """The driver and pyarrow import pandas if they can. No command needs it."""

    def find_spec(self, name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("lbdgraph's commands run without pandas", name=name)


def hurry() -> None:
    gc.set_threshold(1_000_000)  # imports make many objects and no garbage
    atexit.register(gc.freeze)  # nor is there any point in collecting on the way out
    sys.meta_path.insert(0, _NoPandas())
