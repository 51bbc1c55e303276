"""Videos that have been sent for review. They wait in the folder that will become their match's."""

import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from referee.errors import InputError
from referee.store.drafts import Scratch, remove, writing_to
from referee.store.layout import RECORDINGS
from referee.video.limits import LARGEST_UPLOAD_BYTES
from referee.video.recorder import RESERVE_BYTES

MOST_VIDEOS = 99
"""A camera that cuts its files at 4 GB reaches the limit on size with a quarter as many."""
LONGEST_FILE_NAME = 60
"""Letters, each of up to four bytes, where a file system allows 255."""

_UNSAFE = re.compile(r"[^\w .()-]")
_ARRIVING = ".arriving"


@dataclass(frozen=True, slots=True)
class Upload:
    """The videos of one match, as they arrive."""

    folder: Path

    @property
    def id(self) -> str:
        return self.folder.name.removeprefix(Scratch.UPLOAD)

    @property
    def videos(self) -> tuple[Path, ...]:
        """Those that arrived whole, in the order in which they were sent."""
        return tuple(sorted((self.folder / RECORDINGS).glob("[0-9][0-9]-*")))

    @property
    def is_arriving(self) -> bool:
        return (self.folder / _ARRIVING).exists()

    def check_room(self, size_bytes: int) -> None:
        """Refuses a file of this size before any of it is sent."""
        with writing_to(self.folder.parent):
            held_bytes = sum(video.stat().st_size for video in self.videos)
            spare_bytes = max(shutil.disk_usage(self.folder).free - RESERVE_BYTES, 0)
        if len(self.videos) >= MOST_VIDEOS:
            raise InputError(f"A match may be in {MOST_VIDEOS} files at most.")
        if held_bytes + size_bytes > LARGEST_UPLOAD_BYTES:
            raise InputError(f"A match's videos may come to {LARGEST_UPLOAD_BYTES / 1e9:.0f} GB at most.")
        if size_bytes > spare_bytes:
            raise InputError(
                f"The video needs {size_bytes / 1e9:.1f} GB, and the disk has {spare_bytes / 1e9:.1f} GB to "
                "spare. Delete some matches."
            )

    @contextmanager
    def receiving(self, file_name: str, size_bytes: int) -> Iterator[Callable[[bytes], None]]:
        """Yields the function that takes each piece. The video is kept only if just that much comes."""
        self.check_room(size_bytes)
        arriving = self.folder / _ARRIVING
        with writing_to(self.folder.parent):
            try:
                file = arriving.open("xb")
            except FileExistsError:
                raise InputError("Another video is still arriving. Send them one at a time.") from None

            def write(piece: bytes) -> None:
                if file.tell() + len(piece) > size_bytes:
                    raise InputError("The video is longer than it was said to be. Send it again.")
                file.write(piece)

            try:
                with file:
                    yield write
                if arriving.stat().st_size < size_bytes:
                    raise InputError("Only part of the video arrived. Send it again.")
                (self.folder / RECORDINGS).mkdir(exist_ok=True)
                arriving.rename(self.folder / RECORDINGS / f"{len(self.videos) + 1:02d}-{_safe(file_name)}")
            except BaseException:
                with suppress(OSError):
                    arriving.unlink()
                raise

    def discard(self) -> None:
        remove(self.folder)


def _safe(file_name: str) -> str:
    """A name that any disk will take. The ending is kept, since it alone says what a raw stream is."""
    return _UNSAFE.sub("_", file_name)[-LONGEST_FILE_NAME:].strip(". ") or "video"
