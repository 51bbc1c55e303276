"""`referee review`, and how a match's calls and score are printed."""

import ctypes
import platform
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from referee.app.review import Commentator, Request, review
from referee.calibration.line_up_search import FoundLineUp
from referee.cli.calibrate import describe, showing_refusal
from referee.cli.terminal import progress, say, warn
from referee.match.history import History
from referee.match.ports import Decision
from referee.match.scoresheet import Worded
from referee.output.wording import clock, counted, minutes
from referee.progress import Progress
from referee.rules import Call, State, prompt
from referee.store.layout import CALLS, RECORD, REPORT, TRACKS, is_report
from referee.table import Team

_M_ARENA_MAX = -8
"""From glibc's malloc.h."""


def say_call(decision: Decision, words: str) -> None:
    call = decision.call
    if decision.withdraws:
        say((f"{'':14}Withdrawn: {', '.join(f'#{number}' for number in decision.withdraws)}", "dim"))
    if not decision.silent:
        say(*call_parts(decision.number, call, words, "bold" if call.sure else "yellow"))


def call_parts(number: int, call: Call, words: str, style: str) -> list[tuple[str, str]]:
    """A call's number, time, words and clause, styled for `say`."""
    clause = f"  ({call.rule})" if call.rule else ""
    return [(f"{f'#{number}':>4} {clock(call.t):>7}  ", "dim"), (words, style), (clause, "dim")]


def say_clock(state: State, t: float) -> None:
    stopped = "" if state.clock.running else ", stopped"
    say(f"Clock: {state.period.name}, {minutes(state.clock.played_s(t))}{stopped}")


def say_score(state: State, names: Mapping[Team, str]) -> None:
    score = ", ".join(f"{names[team]} {state.score[team]}" for team in Team)
    tally = ", ".join(f"{names[team]} {state.shoot_out_score[team]}" for team in Team)
    say((f"Score: {score}" + f" (shoot-out: {tally})" * bool(state.shots), "bold"))
    say(f"Next: {prompt(state, names).words}")


def warn_if_judged_differently(history: History) -> None:
    if first := history.differs_from:
        warn(
            f"Today's rules would judge this match differently, from call #{first.number} on. Its calls and "
            "score are kept as they were made; the clock and state of play are today's."
        )


class TerminalListener(Commentator):
    """Prints how a review is going."""

    def note(self, words: str) -> None:
        say(words)

    def warn(self, words: str) -> None:
        warn(words)

    def call(self, worded: Worded) -> None:
        say_call(*worded)

    def calibrated(self, found: FoundLineUp) -> None:
        describe(found)

    def resumed(self, path: Path, history: History) -> None:
        warn_if_judged_differently(history)
        say(f"Resuming {path} after {_calls(len(history.stored))}.")
        say_clock(history.state, history.end_t)

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        with progress(doing) as move_bar:
            yield move_bar


def _share_one_heap() -> None:
    """With glibc's heap for each thread, what one stage frees is lost to the next: 35 MB at the peak."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def run_review(request: Request) -> None:
    _share_one_heap()
    with showing_refusal():
        history, out = review(request, TerminalListener()), request.out
    say(f"{_calls(len(history.stored)).capitalize()}. Saved {CALLS}, {TRACKS} and {RECORD} in {out}")
    if is_report(out / REPORT):
        say("Open the report: ", (str(out / REPORT), "bold"))
    say_score(history.state, history.names)


def _calls(count: int) -> str:
    return counted(count, "call") if count else "no calls"
