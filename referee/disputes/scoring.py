"""Refereeing bundles' clips afresh, and scoring them against their players' verdicts."""

from dataclasses import dataclass
from pathlib import Path

from referee.disputes.bundle import DISPUTE, read_bundle
from referee.disputes.clip import decode_clip
from referee.disputes.marking import Mark, finding, mark
from referee.disputes.opening import state_of
from referee.disputes.schema import Case, Dispute, Finding
from referee.errors import InputError
from referee.match.pipeline import run_match
from referee.match.umpire import Umpire
from referee.rules import rule_set
from referee.table.table import Table


def retry(case: Case, table: Table, clip: bytes) -> Finding:
    laws = case.laws
    rules = rule_set(laws.rules, laws.options, laws.level, laws.settings)
    state = state_of(case.opening, rules, table.pitch, 0.0)
    umpire = Umpire(state, [told.as_input(told.t) for told in case.inputs])
    run_match(decode_clip(clip), table, umpire, ())
    return finding(state, (step.happening for step in umpire.log.steps()), case.incident)


@dataclass(frozen=True, slots=True)
class Scored:
    """A bundle, and what today's referee makes of it."""

    path: Path
    dispute: Dispute
    today: Finding

    @property
    def mark(self) -> Mark:
        return mark(self.today, self.dispute.verdict)

    @property
    def mark_when_saved(self) -> Mark:
        return mark(self.dispute.on_clip, self.dispute.verdict)

    @property
    def has_changed(self) -> bool:
        return self.mark is not self.mark_when_saved or not self.today.is_like(self.dispute.on_clip)


@dataclass(frozen=True, slots=True)
class Unusable:
    """A bundle that could not be scored."""

    path: Path
    why: str


def bundles_in(folder: Path) -> list[Path]:
    """The zips and unzipped bundles directly inside it; or itself, if it is one."""
    try:
        if _is_bundle(folder):
            return [folder]
        # A Mac leaves a hidden twin beside each file that it copies to a memory stick.
        found = sorted(path for path in folder.iterdir() if _is_bundle(path) and path.name[0] != ".")
    except OSError as error:
        raise InputError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    if not found:
        raise InputError(f"There are no disputes in {folder}. Save one with `referee dispute save`.")
    return found


def score(path: Path) -> Scored | Unusable:
    try:
        bundle = read_bundle(path)
        return Scored(path, bundle.dispute, retry(bundle.dispute.case, bundle.table, bundle.clip))
    except InputError as error:
        return Unusable(path, str(error))
    except Exception as error:
        # A table or an opening can be well formed and still absurd. One such must not stop the rest.
        return Unusable(path, f"The referee failed on it ({type(error).__name__}: {error}).")


def _is_bundle(path: Path) -> bool:
    return (path.suffix.lower() == ".zip" and path.is_file()) or (path / DISPUTE).is_file()
