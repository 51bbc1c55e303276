"""Videos that have been sent for review. They wait in the folder that will become their match's."""

import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import JsonValue

from referee.errors import InputError
from referee.store.drafts import Scratch, remove, writing_to
from referee.store.json_file import JsonFile
from referee.store.layout import RECORDINGS
from referee.video.limits import LARGEST_UPLOAD_BYTES
from referee.video.recorder import RESERVE_BYTES

MOST_VIDEOS = 99
"""A camera that cuts its files at 4 GB reaches the limit on size with a quarter as many."""
LONGEST_FILE_NAME = 60
"""Letters, each of up to four bytes, where a file system allows 255."""

_UNSAFE = re.compile(r"[^\w .()-]")
_ARRIVING = ".arriving"
_NOTES = ".upload.json"
_REFUSED = ".refused.jpg"

_receiving: set[Path] = set()
"""The folders that a video is coming to now. A file would still say so after a power cut."""
_claiming = threading.Lock()


class OutOfStepError(InputError):
    """A video that cannot be taken just now, or from that byte. Its sender should ask what has arrived."""


class UploadNotes(JsonFile):
    """What is kept beside an upload's videos, so that it can be taken up again after a restart."""

    KIND = "subbuteo-referee upload"

    mark: str | None = None
    """The sender's fingerprint of the videos, by which they are known when they are chosen again."""
    size_bytes: int = 0
    """Of all the videos that the mark stands for."""
    details: JsonValue = None
    """What was typed for its review."""
    failure: str | None = None
    """Why its last review failed."""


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
    def video_names(self) -> list[str]:
        """As the sender knows them, without the numbers that keep them in order."""
        return [video.name.partition("-")[2] for video in self.videos]

    @property
    def is_arriving(self) -> bool:
        return self.folder in _receiving

    @property
    def arrived_bytes(self) -> int:
        """Of the whole videos, and any part of the next."""
        return sum(map(_size_bytes, (*self.videos, self.folder / _ARRIVING)))

    @property
    def is_whole(self) -> bool:
        """Whether nothing that was begun or promised is still to come."""
        return not (self.folder / _ARRIVING).exists() and self.arrived_bytes >= self.notes.size_bytes

    @property
    def notes(self) -> UploadNotes:
        return UploadNotes.load(self.folder / _NOTES) or UploadNotes()

    @property
    def refused_picture(self) -> Path:
        """Shows what was found, if its last review could not calibrate from it."""
        return self.folder / _REFUSED

    def note(self, **changes: Any) -> None:
        """Changes its notes, unless it has been discarded or has become a match."""
        if self.folder.is_dir():
            self.notes.model_copy(update=changes).save(self.folder / _NOTES)

    def drop_notes(self) -> None:
        with suppress(OSError):
            (self.folder / _NOTES).unlink()

    def check_room(self, size_bytes: int) -> None:
        """Refuses this much more before any of it is sent."""
        with writing_to(self.folder.parent):
            spare_bytes = max(shutil.disk_usage(self.folder).free - RESERVE_BYTES, 0)
        if len(self.videos) >= MOST_VIDEOS:
            raise InputError(f"A match may be in {MOST_VIDEOS} files at most.")
        if self.arrived_bytes + size_bytes > LARGEST_UPLOAD_BYTES:
            raise InputError(f"A match's videos may come to {LARGEST_UPLOAD_BYTES / 1e9:.0f} GB at most.")
        if size_bytes > spare_bytes:
            raise InputError(
                f"The video needs {size_bytes / 1e9:.1f} GB, and the disk has {spare_bytes / 1e9:.1f} GB to "
                "spare. The owner can delete some matches, and empty the bin."
            )

    @contextmanager
    def receiving(
        self, file_name: str, size_bytes: int, offset_bytes: int | None = None
    ) -> Iterator[Callable[[bytes], None]]:
        """Yields the function that takes each piece. The video is whole only if just that much comes.

        With `offset_bytes`, which must be `arrived_bytes`, this is the rest of a video, and what comes is
        kept even if it stops short.
        """
        arriving, is_resumable = self.folder / _ARRIVING, offset_bytes is not None
        with self._alone(), writing_to(self.folder.parent):
            if is_resumable and offset_bytes != self.arrived_bytes:
                raise OutOfStepError(f"The referee has {self.arrived_bytes} bytes. Carry on from there.")
            self.check_room(size_bytes)
            try:
                with arriving.open("ab" if is_resumable else "wb") as file:
                    end_bytes = file.tell() + size_bytes

                    def write(piece: bytes) -> None:
                        if file.tell() + len(piece) > end_bytes:
                            raise InputError("The video is longer than it was said to be. Send it again.")
                        file.write(piece)

                    yield write
                if arriving.stat().st_size != end_bytes:
                    raise InputError("Only part of the video arrived. Send it again.")
                (self.folder / RECORDINGS).mkdir(exist_ok=True)
                arriving.rename(self.folder / RECORDINGS / f"{len(self.videos) + 1:02d}-{_safe(file_name)}")
            finally:
                if not is_resumable:
                    with suppress(OSError):
                        arriving.unlink()

    def discard(self) -> None:
        """Destroys it. `MatchRepository.discard` moves it to the bin instead."""
        remove(self.folder)

    @contextmanager
    def _alone(self) -> Iterator[None]:
        with _claiming:
            if self.is_arriving:
                raise OutOfStepError("Another video is still arriving. Send them one at a time.")
            _receiving.add(self.folder)
        try:
            yield
        finally:
            _receiving.remove(self.folder)


def _size_bytes(path: Path) -> int:
    try:
        return path.stat().st_size
    except OSError:
        return 0


def _safe(file_name: str) -> str:
    """A name that any disk will take. The ending is kept, since it alone says what a raw stream is."""
    return _UNSAFE.sub("_", file_name)[-LONGEST_FILE_NAME:].strip(". ") or "video"
