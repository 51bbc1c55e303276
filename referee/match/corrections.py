"""Changing a stored match: correcting a call or the score, and judging it again by other rules."""

from dataclasses import replace

from referee.errors import InputError
from referee.match.event_log import MOST_OVERRULES
from referee.match.history import History
from referee.match.ports import Decision
from referee.match.umpire import Umpire
from referee.rules import (
    NOTICES,
    CallKind,
    Happening,
    Input,
    InputKind,
    RulingId,
    Score,
    Verdict,
    is_ruling,
    step,
)
from referee.rules.engine import shoot_out
from referee.rules.engine.verdicts import plainly_amended
from referee.rules.inputs import ANSWERS, SETS_THE_SCORE

_MENDS = {
    InputKind.SCORE: "To set the score, give a team and a whole number of points.",
    InputKind.BOTH_SCORES: "To set the score, give a whole number of points for each team.",
    InputKind.MISSED_SCORE: "A missed score needs a time from 0 to {end_s:.1f} s, and a kind: {scores}.",
    InputKind.END_MATCH: "The match is over already.",
}
"""The corrections that are about no call, and what is said if the rules refuse one."""


class OutOfDateError(InputError):
    """The match has changed since it was last looked at."""


def correction(history: History, said: Input, revision: int | None = None) -> Input:
    """The input as it goes into the record, if it can be taken.

    `revision` is that of the history that the players were looking at, if it may since have changed.
    """
    if revision is not None and _is_overtaken(said, revision, history):
        raise OutOfDateError("This match has changed since you opened it. Look again.")
    said = replace(said, t=history.end_t)
    if said.kind is InputKind.UNDO and said.call is None:
        if not can_undo_end(history):
            raise InputError(
                "Give the number of a call. With none, only an End can be taken back, and only if it was the "
                "last change."
            )
    elif said.kind not in _MENDS:
        _check_overrule(history, said)
    elif any(call.kind is CallKind.ADVICE for call in step(history.state, said)[1]):
        scores = ", ".join(history.rules.points)
        raise InputError(_MENDS[said.kind].format(scores=scores, end_s=history.end_t))
    elif said.kind is InputKind.MISSED_SCORE and any(
        each.call.ruling_id == (said.when_s, None, said.award) for each in history.scoresheet.standing
    ):
        raise InputError("A score has been added at that time already. Correct it, or give another time.")
    return said


def can_undo_end(history: History) -> bool:
    """Whether the players' last word ended the match. Undo takes that back, as it does at the table."""
    said = (entry.happening for entry in reversed(history.entries) if isinstance(entry.happening, Input))
    last = next(said, None)
    is_ended = last is not None and last.kind is InputKind.END_MATCH
    return (
        is_ended and history.differs_from is None and history.state.is_ended and not history.state.forfeited
    )


def overrule_as_stored(history: History, said: Input) -> list[Decision]:
    """The decisions that overrule one call of a match which today's rules would judge otherwise.

    If they still make that call, they say what follows from it. Every other call stays as it was stored.
    """
    sheet, replay = history.scoresheet, history.replay()
    ruling_id = sheet.made[(said.call or 0) - 1].decision.call.ruling_id
    meant = next(each for each in sheet.standing if each.call.ruling_id == ruling_id)
    twin = replay.twin_of(meant.call)
    if twin and _gist(twin) == _gist(meant):
        made = replay.umpire.take(replace(said, call=twin.number), said.t)
        gone = {_gist(replay.made[number - 1]) for each in made for number in each.withdraws}
        calls = [each for each in made if each.call.kind not in NOTICES]
    elif said.kind in ANSWERS and not (said.kind is InputKind.YES and sheet.first(meant).call.sure):
        raise InputError(
            f"Today's rules would not ask that of call #{meant.number}, so they cannot say what follows. "
            "Correct it by other_team or play_on, and add any score that is missing."
        )
    else:
        first = sheet.first(meant)
        swing = first.swing if said.kind in (InputKind.RESTORE, InputKind.YES) else Score()
        calls = [replace(meant, call=plainly_amended(meant.call, first.call, said.kind), swing=swing)]
        gone = {_gist(meant)}
    fallen = [each for each in sheet.standing if _gist(each) in gone and each.call.kind not in NOTICES]
    score = sum((each.worth for each in calls), sheet.score) - sum((each.worth for each in fallen), Score())
    whistles = [each for each in sheet.standing if each.call.kind is CallKind.FULL_TIME and sheet.is_over]
    if whistles and (winner := score.leader or shoot_out.winner(sheet.shots)) is not whistles[-1].call.team:
        fallen.append(whistles[-1])
        calls.append(replace(whistles[-1], call=replace(whistles[-1].call, team=winner)))
    withdraws = tuple(each.number for each in fallen)
    return [
        Decision(each.call, said.t, len(sheet.made) + n, withdraws if n == 1 else (), True, each.swing)
        for n, each in enumerate(calls, 1)
    ]


def rejudge(history: History, umpire: Umpire) -> int:
    """Plays a match to another umpire, and gives how many overrules were of calls that it does not make.

    An overrule names "the latest call", or a number, and either may mean another call under other rules. So
    each is given again to the call that it was about.
    """
    if umpire.state.rules.choices == history.state.rules.choices and history.replayed.differs_from is None:
        # When an overrule was heard decides which doubts it closed, and only the entries keep that.
        for entry in history.entries:
            umpire.take(entry.happening, entry.heard_t)
        return 0
    heard_ts = {id(entry.happening): entry.heard_t for entry in history.entries}
    owed: dict[RulingId, list[Verdict]] = {}
    t = history.start_t
    for each in history.replayed.umpire.log.steps():
        # A runner-up was never heard as such, and other rules draw their own inferences.
        t = heard_ts.get(id(each.happening), max(t, each.happening.t))
        made = umpire.take(each.happening, t) if isinstance(each.happening, Happening) else []
        for decision in each.decisions:
            if ruling_id := decision.call.amends:
                owed.setdefault(ruling_id, list(history.replayed.state.verdicts[ruling_id]))
        # Looking for a call costs the whole match so far, and only a call can be the one that was awaited.
        if made or each.decisions:
            for ruling_id, verdicts in owed.items():
                _give(umpire, ruling_id, verdicts, t)
    umpire.finish(history.end_t)
    for ruling_id, verdicts in owed.items():
        _give(umpire, ruling_id, verdicts, history.end_t)
    return sum(map(bool, owed.values()))


def _check_overrule(history: History, said: Input) -> None:
    if (listed := history.call(said.call or 0)) is None:
        raise InputError(
            f"This match has no call #{said.call}." if said.call else "Give the number of a call."
        )
    if sum(each.call.amends == listed.call.ruling_id for each in history.calls) >= MOST_OVERRULES:
        raise InputError(f"Call #{listed.number} has been changed too often. Set the score instead.")
    if said.kind is InputKind.RESTORE:
        standing = listed if listed.stands else history.call(listed.replaced_by or 0)
        if standing is None or standing.call.amends is None:
            raise InputError(
                f"Call #{listed.number} has not itself been overruled, so it cannot be restored."
            )
    elif not listed.stands:
        heir = f" Call #{listed.replaced_by} stands in its place." if listed.replaced_by else ""
        raise InputError(f"Call #{listed.number} has been withdrawn.{heir}")
    elif not listed.corrections:
        raise InputError(f"Call #{listed.number} is only a notice, so there is nothing in it to overrule.")
    elif said.kind not in listed.corrections:
        raise InputError(f"Call #{listed.number} can be corrected by {' or '.join(listed.corrections)}.")


def _gist(decision: Decision) -> tuple[object, ...]:
    call = decision.call
    return call.t, call.kind, call.team, call.sure, call.reason, call.points


def _is_overtaken(said: Input, revision: int, history: History) -> bool:
    """Whether there has since been another input, or a score that `said` would undo.

    Nothing else counts, since a live record grows every second.
    """
    since = history.entries[revision:]
    if revision > history.revision or any(isinstance(entry.happening, Input) for entry in since):
        return True
    unseen = (decision for entry in since for decision, _ in entry.calls)
    return said.kind in SETS_THE_SCORE and any(each.worth != Score() for each in unseen)


def _give(umpire: Umpire, ruling_id: RulingId, verdicts: list[Verdict], now_t: float) -> None:
    """Gives the verdicts that are due, if their call has been made. A late one must be as late again."""
    while verdicts and (verdicts[0].late_t or 0.0) <= now_t and (number := _number_of(umpire, ruling_id)):
        umpire.take(Input(now_t, verdicts.pop(0).kind, call=number), now_t)


def _number_of(umpire: Umpire, ruling_id: RulingId) -> int | None:
    """Finds a call by its time and kind alone, since rule sets cite different clauses for the same one."""
    same = (
        each.number
        for each in umpire.log.standing
        if is_ruling(each.call)
        and (each.call.ruling_id.t, each.call.ruling_id.kind) == (ruling_id.t, ruling_id.kind)
    )
    return next(same, None)
