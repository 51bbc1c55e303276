"""Each stage's output, saved under a key made of its input and of the code that made it."""

import gzip
import hashlib
import io
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

from referee.files import write_whole
from referee.table.pieces import BALL
from referee.table.sighting import CLEAR

Output = TypeVar("Output")


@dataclass(frozen=True)
class Cache:
    """One subject's folder. Only the latest output of each stage is kept in it."""

    folder: Path

    def output(self, stage: str, key: str, make: Callable[[], Output]) -> Output:
        path = self.folder / f"{stage}.{key}.pickle.gz"
        if path.exists():
            saved: Output = pickle.loads(gzip.decompress(path.read_bytes()))
            return saved
        made = make()
        for stale in self.folder.glob(f"{stage}.*"):
            stale.unlink()
        write_whole(path, _packed(made))
        return made


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def stamp(path: Path) -> str:
    """A key that changes when the file does, made without reading all of a long video."""
    status = path.stat()
    return digest(path.resolve(), status.st_size, status.st_mtime_ns)


@cache
def source(*modules: str) -> str:
    """A digest of the code of these modules, and of everything in those that are packages."""
    files: list[Path] = []
    for module in modules:
        spec = find_spec(module)
        if spec is None or spec.origin is None:
            raise ModuleNotFoundError(f"A stage is keyed on {module}, which does not exist.")
        origin = Path(spec.origin)
        files += sorted(origin.parent.rglob("*.py")) if spec.submodule_search_locations else [origin]
    return digest(*(file.read_bytes() for file in files))


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: object) -> Any:
        """These are saved by name, so that `is` still finds them when they are loaded."""
        return "BALL" if obj is BALL else "CLEAR" if obj is CLEAR else NotImplemented


def _packed(output: object) -> bytes:
    """The masks are most of it, and shrink a hundredfold even at the quickest setting."""
    content = io.BytesIO()
    with gzip.open(content, "wb", compresslevel=1) as file:
        _Pickler(file).dump(output)
    return content.getvalue()
