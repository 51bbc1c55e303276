"""`referee review`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from referee.app.review import Commentator, Request, review
from referee.calibration.line_up_search import FoundLineUp
from referee.cli.calibrate import describe
from referee.cli.commentary import say_call, say_clock, say_score, warn_if_judged_differently
from referee.cli.terminal import progress, say, warn
from referee.match.history import History, Worded
from referee.progress import Progress
from referee.store.layout import CALLS, RECORD, REPORT, TRACKS, is_report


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


def run_review(request: Request) -> None:
    history, out = review(request, TerminalListener()), request.out
    say(f"{_calls(len(history.stored)).capitalize()}. Saved {CALLS}, {TRACKS} and {RECORD} in {out}")
    if is_report(out / REPORT):
        say("Open the report: ", (str(out / REPORT), "bold"))
    say_score(history.state, history.names)


def _calls(count: int) -> str:
    return f"{count or 'no'} call{'s' * (count != 1)}"
