"""What a review is asked to do, and whom it tells as it goes."""

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from referee.calibration.line_up import Corners, Found
from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.match.replay import Replayed
from referee.match.transcript import Worded
from referee.review.laws import Laws
from referee.table.pieces import Team
from referee.table.table import Table
from referee.video.footage import Reading

LONGEST_NAME = 24
"""Letters. It fits beside a score on a phone."""
NO_TABLE = "Give --table, or else all of --game, --length, --width and --camera-height."

Progress = Callable[[float], None]
"""Is given the share of a job that is done, from 0 to 1."""


def unwatched(_: float) -> None:
    """The progress of a job that nobody is watching."""


@dataclass(frozen=True, slots=True)
class Request:
    videos: tuple[Path, ...]
    out: Path
    table: Path | Table | Measures | None
    """A table file, a table, or what to calibrate from the line-up with. Only `resume` needs none."""
    laws: Laws = field(default_factory=Laws)
    inputs: Path | None = None
    reading: Reading = field(default_factory=Reading)
    names: Mapping[Team, str] = field(default_factory=dict)
    """A team that has none goes by its colour."""
    report: bool = True
    corners: Corners | None = None
    record: Path | None = None
    resume: Path | None = None

    def __post_init__(self) -> None:
        if self.record and self.resume:
            raise InputError("Give either --record or --resume, not both: a resumed record is added to.")
        for name in self.names.values():
            if len(name.strip()) > LONGEST_NAME or any(unicodedata.category(c) in ("Cc", "Cs") for c in name):
                raise InputError(f"A team's name is one line of up to {LONGEST_NAME} letters, not {name!r}.")

    def names_on(self, table: Table) -> dict[Team, str]:
        names = {team: self.names.get(team, "").strip() or table.kits[team].colour_name for team in Team}
        if names[Team.HOME].casefold() == names[Team.AWAY].casefold():
            raise InputError(f"Both teams are called {names[Team.HOME]}. Give them different names.")
        return names


class Listener:
    """This one ignores everything. Override what is wanted."""

    def note(self, words: str) -> None:
        """Something that is worth knowing, and no fault."""

    def warn(self, words: str) -> None:
        """Something is amiss, and the review goes on."""

    def call(self, worded: Worded) -> None:
        """As soon as it is made."""

    def calibrated(self, found: Found) -> None:
        """The table has been learnt from the video's own line-up."""

    def resumed(self, path: Path, replayed: Replayed) -> None:
        """This is how the match stands as the video begins."""

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        """A long part of the work. If its length is not known, no progress is given."""
        yield unwatched
