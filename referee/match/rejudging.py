"""A stored match, judged by other rules."""

from dataclasses import replace

from referee.match.history import History
from referee.match.umpire import Umpire
from referee.rules import Choices, Happening, Input, RulingId, Verdict, begin, is_ruling
from referee.store.transcript import Transcript


def rejudged(history: History, choices: Choices) -> tuple[Transcript, int]:
    """The new match, and how many of the players' overrules are left out because their call is not made.

    An overrule names "the latest call", or a number, and either may mean another call under other rules. So
    each is given again to the call that it was about.
    """
    transcript = Transcript.begin(replace(history.transcript.heading, choices=choices))
    state = begin(transcript.rules, history.table.pitch, transcript.heading.start)
    umpire = Umpire(state, writer=transcript)
    heard_ts = {id(entry.happening): entry.heard_t for entry in history.entries}
    owed: dict[RulingId, list[Verdict]] = {}
    t = history.start_t
    for step in history.steps():
        # A runner-up was never heard as such, and other rules draw their own inferences.
        t = heard_ts.get(id(step.happening), max(t, step.happening.t))
        made = umpire.take(step.happening, t) if isinstance(step.happening, Happening) else []
        for decision in step.decisions:
            if ruling_id := decision.call.amends:
                owed.setdefault(ruling_id, list(history.state.verdicts[ruling_id]))
        # Looking for a call costs the whole match so far, and only a call can be the one that was awaited.
        if made or step.decisions:
            for ruling_id, verdicts in owed.items():
                _give(umpire, ruling_id, verdicts, t)
    umpire.finish(history.end_t)
    for ruling_id, verdicts in owed.items():
        _give(umpire, ruling_id, verdicts, history.end_t)
    return transcript, sum(map(bool, owed.values()))


def _give(umpire: Umpire, ruling_id: RulingId, verdicts: list[Verdict], now_t: float) -> None:
    """Those that are due, if the call has been made. One that came too late for play must do so again."""
    while verdicts and (verdicts[0].late_t or 0.0) <= now_t and (number := _number_of(umpire, ruling_id)):
        umpire.take(Input(now_t, verdicts.pop(0).kind, call=number), now_t)


def _number_of(umpire: Umpire, ruling_id: RulingId) -> int | None:
    """By its time and kind, since rule sets cite different clauses for the same call."""
    same = (
        each.number
        for each in umpire.log.standing
        if is_ruling(each.call)
        and (each.call.ruling_id.t, each.call.ruling_id.kind) == (ruling_id.t, ruling_id.kind)
    )
    return next(same, None)
