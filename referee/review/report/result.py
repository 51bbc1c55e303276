"""The head of the page: who played, the score, and how far the match got."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.match.account import Account, Listed
from referee.review.report.wording import minutes
from referee.rules import CallKind, Score, periods, shoot_out
from referee.rules.phases import Interval
from referee.rules.words import capitalised
from referee.table.pieces import Team


@dataclass(frozen=True, slots=True)
class Side:
    name: str
    colour: str
    points: int
    scores: Mapping[CallKind, Sequence[Listed]]
    shots: tuple[bool, ...]
    """Whether each of its shots in a shoot-out went in."""


@dataclass(frozen=True, slots=True)
class Result:
    sides: Mapping[Team, Side]
    outcome: str
    periods: tuple[str, ...]
    """The score at the end of each, bar the last."""


def result_of(account: Account) -> Result:
    sides = {team: _side(account, team) for team in Team}
    # A whistle that the players took back is blown again, and the last one counts.
    ends = {
        each.after.period: each.after.score
        for each in account.calls
        if each.after and each.call.kind is CallKind.HALF_TIME
    }
    so_far = tuple(f"{tally(score)} after the {period}" for period, score in ends.items())
    return Result(sides, _outcome(account, sides), so_far)


def tally(score: Score) -> str:
    return f"{score.home}\N{EN DASH}{score.away}"


def _side(account: Account, team: Team) -> Side:
    name, kit, state = account.names[team], account.table.kits[team], account.state
    scores = [each for each in account.calls if each.stands and each.call.points and each.call.team is team]
    return Side(
        name=capitalised(name) if name == kit.colour_name else name,
        colour="#{:02x}{:02x}{:02x}".format(*kit.rgb),
        points=state.score[team],
        scores={kind: these for kind in CallKind if (these := [s for s in scores if s.call.kind is kind])},
        shots=tuple(shot.scored for shot in state.shots if shot.team is team),
    )


def _outcome(account: Account, sides: Mapping[Team, Side]) -> str:
    state = account.state
    shots = Score(*(shoot_out.goals(state.shots, team) for team in Team))
    if periods.is_over(state):
        if (winner := periods.winner(state)) is None:
            return "Full time: a draw"
        if state.score.leader is None:
            won = Score(shots[winner], shots[winner.opponents])
            return f"Full time: {sides[winner].name} won the shoot-out {tally(won)}"
        return f"Full time: {sides[winner].name} won{' by forfeit' if state.forfeited else ''}"
    if state.shots or shoot_out.is_shoot_out(state.phase):
        return f"Not finished: {tally(shots)} in the shoot-out"
    if isinstance(state.phase, Interval):
        return f"Not finished: the {state.period.name} has ended"
    if played_s := state.clock.played_s(account.end_t):
        return f"Not finished: {minutes(played_s)} into the {state.period.name}"
    return "Not finished" if account.calls else "No play was seen"
