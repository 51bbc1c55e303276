"""Marking a stretch of play against the players' verdict, and scoring bundles by refereeing them afresh."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from referee.disputes.bundle import DISPUTE, read_bundle
from referee.disputes.clip import decode_clip
from referee.disputes.opening import state_of
from referee.disputes.schema import NOTHING, Assessment, Case, Dispute, Incident, PlayersVerdict, Ruled
from referee.errors import InputError
from referee.match.pipeline import run_match
from referee.match.umpire import Umpire
from referee.rules import Call, CallKind, Matter, Reason, State, is_ruling, rule_set, step
from referee.rules.engine.phases import is_waiting
from referee.table.table import Table

SLACK_S = 0.2
"""A touch under a hand may be timed a few frames differently in another copy, or by another release."""


class Mark(StrEnum):
    """How the referee's call compares with the players' verdict."""

    RIGHT = "right"
    ASKED = "asked"
    """It was unsure, whichever way it guessed."""
    WRONG = "wrong"


def is_the_referees(call: Call) -> bool:
    return is_ruling(call) and call.reason not in (Reason.AWARDED, Reason.RETAKE)


def judged(state: State, happenings: Iterable[Matter]) -> Iterator[tuple[float, State, list[Call]]]:
    """For each happening: its time, the state after it, and the referee's own rulings on it."""
    for happening in happenings:
        state, calls = step(state, happening)
        yield happening.t, state, [call for call in calls if is_the_referees(call)]


def ruled_of(call: Call) -> Ruled:
    margin_mm = call.margin_mm
    return Ruled(
        t=round(call.t, 3),
        call=call.kind,
        team=call.team,
        sure=call.sure,
        rule=call.rule,
        reason=call.reason,
        margin_mm=round(margin_mm, 2) if margin_mm is not None and math.isfinite(margin_mm) else None,
    )


def finding(state: State, happenings: Iterable[Matter], incident: Incident) -> Assessment:
    calls: list[Ruled] = []
    phase = state.phase
    for t, after, made in judged(state, happenings):
        calls += (ruled_of(c) for c in made if incident.from_t - SLACK_S <= c.t <= incident.to_t + SLACK_S)
        phase = after.phase if t <= incident.to_t + SLACK_S else phase
    undisputed = []
    for other in incident.undisputed:
        alike = (each for each in calls if (each.call, each.team) == (other.call, other.team))
        nearest = min(alike, key=lambda each: abs(each.t - other.t), default=None)
        if nearest and abs(nearest.t - other.t) <= SLACK_S:
            calls.remove(nearest)
            undisputed.append(nearest)
    return Assessment(
        calls=tuple(calls), undisputed=tuple(undisputed), has_ball=None if is_waiting(phase) else phase.team
    )


def mark(found: Assessment, verdict: PlayersVerdict) -> Mark:
    def agrees(ruled: Ruled) -> bool:
        return ruled.call is verdict.call and verdict.team in (None, ruled.team)

    calls = (*found.calls, *filter(agrees, found.undisputed))
    if any(each.sure and not agrees(each) for each in calls):
        return Mark.WRONG
    if not all(each.sure for each in calls):
        return Mark.ASKED
    # A side that keeps the ball is not told so.
    kept = verdict.call is CallKind.POSSESSION and found.has_ball and verdict.team is found.has_ball
    return Mark.RIGHT if calls or kept or verdict.call == NOTHING else Mark.WRONG


def retry(case: Case, table: Table, clip: bytes) -> Assessment:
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
    today: Assessment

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
