"""The head of the page: who played, the score, and how far the match got."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.match.history import History, Listed
from referee.output.wording import minutes
from referee.rules import CallKind, Score
from referee.rules.engine import periods, shoot_out
from referee.rules.engine.phases import Interval
from referee.rules.wording import capitalised
from referee.table import Team


@dataclass(frozen=True, slots=True)
class TeamResult:
    """One side's name, colour and scores."""

    name: str
    colour: str
    points: int
    scores: Mapping[CallKind, Sequence[Listed]]
    shots: tuple[bool, ...]
    """Whether each of its shots in a shoot-out went in."""


@dataclass(frozen=True, slots=True)
class Scoreline:
    """The head of the page."""

    sides: Mapping[Team, TeamResult]
    outcome: str
    periods: tuple[str, ...]
    """The score at the end of each, bar the last."""


def result_of(history: History) -> Scoreline:
    sides = {team: _side(history, team) for team in Team}
    # A whistle that the players took back is blown again, and the last one counts.
    ends = {
        each.after.period: each.after.score
        for each in history.calls
        if each.after and each.call.kind is CallKind.HALF_TIME
    }
    so_far = tuple(f"{tally(score)} after the {period}" for period, score in ends.items())
    return Scoreline(sides, _outcome(history, sides), so_far)


def tally(score: Score) -> str:
    return f"{score.home}\N{EN DASH}{score.away}"


def _side(history: History, team: Team) -> TeamResult:
    name, kit, state = history.names[team], history.table.kits[team], history.state
    scores = [each for each in history.counted if each.call.points and each.call.team is team]
    return TeamResult(
        name=capitalised(name) if name == kit.colour_name else name,
        colour="#{:02x}{:02x}{:02x}".format(*kit.rgb),
        points=state.score[team],
        scores={kind: these for kind in CallKind if (these := [s for s in scores if s.call.kind is kind])},
        shots=tuple(shot.scored for shot in state.shots if shot.team is team),
    )


def _outcome(history: History, sides: Mapping[Team, TeamResult]) -> str:
    state, shots = history.state, history.state.shoot_out_score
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
    if played_s := state.clock.played_s(history.end_t):
        return f"Not finished: {minutes(played_s)} into the {state.period.name}"
    return "Not finished" if history.calls else "No play was seen"
