"""A stored match, judged by other rules."""

from dataclasses import replace

from referee.match.account import Account
from referee.match.transcript import Transcript
from referee.match.umpire import Umpire
from referee.rules import Choices, Docket, Happening, Input, Verdict, begin, is_ruling


def rejudged(account: Account, choices: Choices) -> tuple[Transcript, int]:
    """The new match, and how many of the players' overrules are left out because their call is not made.

    An overrule names "the latest call", or a number, and either may mean another call under other rules. So
    each is given again to the call that it was about.
    """
    transcript = Transcript.begin(replace(account.transcript.heading, choices=choices))
    state = begin(transcript.rules, account.table.pitch, transcript.heading.start)
    umpire = Umpire(state, scribe=transcript)
    heard_ts = {id(entry.happening): entry.heard_t for entry in account.entries}
    owed: dict[Docket, list[Verdict]] = {}
    t = account.start_t
    for step in account.steps():
        # A runner-up was never heard as such, and other rules draw their own inferences.
        t = heard_ts.get(id(step.happening), max(t, step.happening.t))
        made = umpire.take(step.happening, t) if isinstance(step.happening, Happening) else []
        for decision in step.decisions:
            if docket := decision.call.amends:
                owed.setdefault(docket, list(account.state.verdicts[docket]))
        # Looking for a call costs the whole match so far, and only a call can be the one that was awaited.
        if made or step.decisions:
            for docket, verdicts in owed.items():
                _give(umpire, docket, verdicts, t)
    umpire.finish(account.end_t)
    for docket, verdicts in owed.items():
        _give(umpire, docket, verdicts, account.end_t)
    return transcript, sum(map(bool, owed.values()))


def _give(umpire: Umpire, docket: Docket, verdicts: list[Verdict], now_t: float) -> None:
    """Those that are due, if the call has been made. One that came too late for play must do so again."""
    while verdicts and (verdicts[0].late_t or 0.0) <= now_t and (number := _number_of(umpire, docket)):
        umpire.take(Input(now_t, verdicts.pop(0).kind, call=number), now_t)


def _number_of(umpire: Umpire, docket: Docket) -> int | None:
    """By its time and kind, since rule sets cite different clauses for the same call."""
    same = (
        each.number
        for each in umpire.minutes.standing
        if is_ruling(each.call) and (each.call.docket.t, each.call.docket.kind) == (docket.t, docket.kind)
    )
    return next(same, None)
