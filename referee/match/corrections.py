"""Changing a stored match: correcting a call or the score, and judging it again by other rules."""

from dataclasses import replace

from referee.errors import InputError
from referee.match.history import History
from referee.match.umpire import Umpire
from referee.rules import CallKind, Happening, Input, InputKind, RulingId, Score, Verdict, is_ruling, step


class OutOfDateError(InputError):
    """The match has changed since it was last looked at."""


def correction(history: History, said: Input, revision: int | None = None) -> Input:
    """The input as it goes into the record, if the rules will take it.

    `revision` is that of the history that the players were looking at, if it may since have changed.
    """
    if revision is not None and _is_overtaken(said, revision, history):
        raise OutOfDateError("This match has changed since you opened it. Look again.")
    if first := history.differs_from:
        raise InputError(
            f"Today's rules judge this match differently, from call #{first.number} on. Judge it again, and "
            "correct the new match."
        )
    said = replace(said, t=history.end_t)
    if said.kind is InputKind.SCORE:
        if any(c.kind is CallKind.ADVICE for c in step(history.state, said)[1]):
            raise InputError("To set the score, give a team and a whole number of points.")
    elif (listed := history.call(said.call or 0)) is None:
        raise InputError(f"This match has no call #{said.call}.")
    elif not listed.stands:
        heir = f" Call #{listed.replaced_by} stands in its place." if listed.replaced_by else ""
        raise InputError(f"Call #{listed.number} has been withdrawn.{heir}")
    elif not listed.corrections:
        raise InputError(f"Call #{listed.number} is only a notice, so there is nothing in it to overrule.")
    elif said.kind not in listed.corrections:
        raise InputError(f"Call #{listed.number} can be corrected by {' or '.join(listed.corrections)}.")
    return said


def rejudge(history: History, umpire: Umpire) -> int:
    """Plays a match to another umpire, and gives how many overrules were of calls that it does not make.

    An overrule names "the latest call", or a number, and either may mean another call under other rules. So
    each is given again to the call that it was about.
    """
    heard_ts = {id(entry.happening): entry.heard_t for entry in history.entries}
    owed: dict[RulingId, list[Verdict]] = {}
    t = history.start_t
    for each in history.steps():
        # A runner-up was never heard as such, and other rules draw their own inferences.
        t = heard_ts.get(id(each.happening), max(t, each.happening.t))
        made = umpire.take(each.happening, t) if isinstance(each.happening, Happening) else []
        for decision in each.decisions:
            if ruling_id := decision.call.amends:
                owed.setdefault(ruling_id, list(history.state.verdicts[ruling_id]))
        # Looking for a call costs the whole match so far, and only a call can be the one that was awaited.
        if made or each.decisions:
            for ruling_id, verdicts in owed.items():
                _give(umpire, ruling_id, verdicts, t)
    umpire.finish(history.end_t)
    for ruling_id, verdicts in owed.items():
        _give(umpire, ruling_id, verdicts, history.end_t)
    return sum(map(bool, owed.values()))


def _is_overtaken(said: Input, revision: int, history: History) -> bool:
    """Whether there has since been another input, or a score that `said` would undo.

    Nothing else counts, since a live record grows every second.
    """
    since = history.entries[revision:]
    if revision > history.revision or any(isinstance(entry.happening, Input) for entry in since):
        return True
    unseen = {worded.decision.number for entry in since for worded in entry.calls}
    standing = [(each.number, each.after.score) for each in history.calls if each.after]
    befores = (Score(0, 0), *(score for _, score in standing))
    scorers = {number for (number, score), before in zip(standing, befores, strict=False) if score != before}
    return said.kind is InputKind.SCORE and not unseen.isdisjoint(scorers)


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
