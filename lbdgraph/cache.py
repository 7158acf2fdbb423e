"""Records of arrays on disk, memory-mapped. Any of it can be deleted: Neo4j is the record."""

import dataclasses
import hashlib
import json
import shutil
import tempfile
import uuid
import weakref
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from filelock import FileLock

LAYOUT = 5  # raise it when a cached record changes its fields or its meaning


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder, it holds its records in memory only."""
        self.folder = folder
        self._open: dict[str, Any] = {}

    def aside(self) -> Cache:
        """An empty one, deleted once unused, for passing records that may not fit in memory."""
        if self.folder is None:
            return Cache()
        self.folder.mkdir(parents=True, exist_ok=True)
        cache = Cache(folder := Path(tempfile.mkdtemp(dir=self.folder)))
        weakref.finalize(cache, shutil.rmtree, folder, ignore_errors=True)
        return cache

    def get[T](self, kind: type[T], key: object, build: Callable[[], T]) -> T:
        """The dataclass stored under `key`. Of several processes that want it, one builds it."""
        digest = hashlib.sha256(repr((LAYOUT, key)).encode()).hexdigest()[:16]
        name = f"{kind.__name__.lower()}-{digest}"
        if name not in self._open and self.folder is None:
            self._open[name] = build()
        if name not in self._open and self.folder is not None:
            path = self.folder / name
            if not path.exists():
                self.folder.mkdir(parents=True, exist_ok=True)
                with FileLock(path.with_suffix(".lock")):
                    if not path.exists():
                        record = build()
                        with whole_folder(path) as draft:
                            _save(record, draft)
            self._open[name] = kind(**_load(path))
        return self._open[name]


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which then appears at `path` complete or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
        draft = Path(scratch, "draft")
        draft.mkdir()
        yield draft
        try:
            draft.rename(path)
        except OSError:
            if not path.exists():  # otherwise another process made the same thing first
                raise


def prune(folder: Path, keep: Collection[str]) -> None:
    """Each folder is moved away first, so that no one ever finds a part of it."""
    for path in [path for path in folder.glob("*") if path.stem not in keep]:
        with suppress(OSError):
            shutil.rmtree(path.rename(folder / uuid.uuid4().hex))


def _save(record: Any, folder: Path) -> None:
    plain = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if isinstance(value, np.ndarray):
            np.save(folder / f"{field.name}.npy", value)
        elif isinstance(value, dict) and any(isinstance(v, np.ndarray) for v in value.values()):
            np.savez(folder / f"{field.name}.npz", **value)
        elif isinstance(value, pa.Table):
            with pa.ipc.new_file(str(folder / f"{field.name}.arrow"), value.schema) as file:
                file.write_table(value.combine_chunks())
        else:
            plain[field.name] = value
    (folder / "plain.json").write_text(json.dumps(plain), encoding="utf-8")


def _load(folder: Path) -> dict[str, Any]:
    fields = json.loads((folder / "plain.json").read_text(encoding="utf-8"))
    for path in folder.glob("*.npy"):
        # Copy-on-write, because numba would compile each kernel again for read-only arrays.
        fields[path.stem] = np.asarray(np.load(path, mmap_mode="c"))
    for path in folder.glob("*.npz"):
        with np.load(path) as arrays:
            fields[path.stem] = dict(arrays)
    for path in folder.glob("*.arrow"):
        fields[path.stem] = pa.ipc.open_file(pa.memory_map(str(path))).read_all()
    return fields
