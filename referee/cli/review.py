"""`referee review`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.app.review import Listener, Request, review
from referee.calibration.line_up_search import FoundLineUp
from referee.cli.calibrate import describe
from referee.cli.commentary import say_call, say_clock, say_score, warn_if_judged_differently
from referee.cli.terminal import progress, say, warn
from referee.match.history import Replayed, Worded
from referee.progress import Progress
from referee.store.layout import CALLS, RECORD, REPORT, TRACKS, is_report


class TerminalListener(Listener):
    def note(self, words: str) -> None:
        say(words)

    def warn(self, words: str) -> None:
        warn(words)

    def call(self, worded: Worded) -> None:
        say_call(*worded)

    def calibrated(self, found: FoundLineUp) -> None:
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
    history, out = review(request, TerminalListener()), request.out
    say(f"{_calls(len(history.replayed.calls)).capitalize()}. Saved {CALLS}, {TRACKS} and {RECORD} in {out}")
    if is_report(out / REPORT):
        say("Open the report: ", (str(out / REPORT), "bold"))
    say_score(history.state, history.names)


def _calls(count: int) -> str:
    return f"{count or 'no'} call{'s' * (count != 1)}"
