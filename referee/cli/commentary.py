"""A match in the terminal: each call, and how things stand."""

from collections.abc import Mapping

from referee.cli.terminal import say, warn
from referee.match.history import History
from referee.match.ports import Decision
from referee.output.wording import clock
from referee.rules import State, prompt
from referee.rules.engine.shoot_out import goals
from referee.table.pieces import Team


def say_call(decision: Decision, words: str) -> None:
    call = decision.call
    if decision.withdraws:
        say((f"{'':14}Withdrawn: {', '.join(f'#{number}' for number in decision.withdraws)}", "dim"))
    if not decision.silent:
        say(
            (f"{f'#{decision.number}':>4} {clock(call.t):>7}  ", "dim"),
            (words, "bold" if call.sure else "yellow"),
            (f"  ({call.rule})" if call.rule else "", "dim"),
        )


def say_clock(state: State, t: float) -> None:
    minutes, seconds = divmod(int(state.clock.played_s(t)), 60)
    say(f"Clock: {state.period.name}, {minutes}:{seconds:02d}{'' if state.clock.running else ', stopped'}")


def say_score(state: State, names: Mapping[Team, str]) -> None:
    score = ", ".join(f"{names[team]} {state.score[team]}" for team in Team)
    tally = ", ".join(f"{names[team]} {goals(state.shots, team)}" for team in Team)
    say((f"Score: {score}" + f" (shoot-out: {tally})" * bool(state.shots), "bold"))
    say(f"Next: {prompt(state, names).words}")


def warn_if_judged_differently(history: History) -> None:
    if first := history.differs_from:
        warn(
            f"Today's rules judge this match differently, from call #{first.number} on. "
            "The stored calls are kept as they were made; the score, clock and state of play are today's."
        )
