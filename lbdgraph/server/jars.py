"""Fetch Neo4j's jars and check them against the lock. They are GPL, so never bundled."""

import hashlib
import shutil
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from filelock import FileLock
lazy from jgo.maven import MavenContext

from lbdgraph.errors import ServerError
from lbdgraph.progress import Progress


@dataclass(frozen=True)
class Jar:
    coordinates: str  # group:artifact:version, then :classifier if it has one
    sha256: str

    @property
    def filename(self) -> str:
        return self.coordinates.replace(":", "-") + ".jar"

    def is_at(self, path: Path) -> bool:
        return path.exists() and hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


def locked_jars() -> list[Jar]:
    lock = files("lbdgraph.server").joinpath("jars.lock").read_text(encoding="utf-8")
    return [Jar(*line.split()) for line in lock.splitlines()]


def fetch(
    jars: list[Jar], folder: Path, progress: Progress, repository: str | None = None
) -> list[Path]:
    """The jars' paths, after downloading any that is missing or damaged."""
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        missing = [jar for jar in jars if not jar.is_at(folder / jar.filename)]
        if missing:
            with (
                progress("Downloading Neo4j", len(missing)) as advance,
                ThreadPoolExecutor(8) as pool,
            ):
                for _ in pool.map(lambda jar: _download(jar, folder, repository), missing):
                    advance(1)
    return [folder / jar.filename for jar in jars]


def with_page(jar: Path, name: str, page: str) -> Path:
    """A copy of Browser's jar that serves one more page: Browser plays only what is served."""
    copy = jar.with_name(f"{hashlib.sha256(page.encode()).hexdigest()[:12]}-{jar.name}")
    if not copy.exists():
        with tempfile.TemporaryDirectory(dir=jar.parent) as scratch:
            draft = shutil.copyfile(jar, Path(scratch, "draft"))
            with zipfile.ZipFile(draft, "a") as archive:
                archive.writestr(f"browser/{name}", page)
            draft.replace(copy)
    return copy


def _download(jar: Jar, folder: Path, repository: str | None) -> None:
    group, name, version, *classifier = jar.coordinates.split(":")
    # jgo writes straight to the final name, so it gets a folder of its own.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        maven = MavenContext(
            repo_cache=Path(scratch),
            local_repos=[],
            remote_repos={"mirror": repository.rstrip("/")} if repository else None,
        )
        release = maven.project(group, name).at_version(version)
        try:
            path = release.artifact(classifier="".join(classifier)).resolve()
        except (OSError, RuntimeError, ValueError) as error:
            raise ServerError(
                f"Could not download {jar.coordinates}, a part of Neo4j ({type(error).__name__}).\n"
                "Check the network and try again; the parts already fetched are kept."
            ) from error
        if not jar.is_at(path):
            raise ServerError(
                f"The download of {jar.coordinates}, a part of Neo4j, has the wrong checksum.\n"
                "It was thrown away. Try again."
            )
        path.replace(folder / jar.filename)
