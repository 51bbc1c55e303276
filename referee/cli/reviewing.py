"""`referee review`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.calibration.line_up import Found
from referee.cli.calibrating import describe
from referee.cli.commentary import say_call, say_clock, say_score, warn_if_judged_differently
from referee.cli.terminal import progress, say, warn
from referee.match.replay import Replayed
from referee.match.transcript import Worded
from referee.review.folder import CALLS, RECORD, TRACKS
from referee.review.report import REPORT, is_report
from referee.review.request import Listener, Progress, Request
from referee.review.run import review


class Terminal(Listener):
    def note(self, words: str) -> None:
        say(words)

    def warn(self, words: str) -> None:
        warn(words)

    def call(self, worded: Worded) -> None:
        say_call(*worded)

    def calibrated(self, found: Found) -> None:
        describe(found)

    def resumed(self, path: Path, replayed: Replayed) -> None:
        warn_if_judged_differently(replayed)
        say(f"Resuming {path} after {_calls(len(replayed.calls))}.")
        say_clock(replayed.umpire.state, replayed.last_t)

    @contextmanager
    def stage(self, doing: str) -> Iterator[Progress]:
        with progress(doing) as move_bar:
            yield move_bar


def run_review(request: Request) -> None:
    account, out = review(request, Terminal()), request.out
    say(f"{_calls(len(account.replayed.calls)).capitalize()}. Saved {CALLS}, {TRACKS} and {RECORD} in {out}")
    if is_report(out / REPORT):
        say("Open the report: ", (str(out / REPORT), "bold"))
    say_score(account.state, account.names)


def _calls(count: int) -> str:
    return f"{count or 'no'} call{'s' * (count != 1)}"
