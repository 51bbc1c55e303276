"""What a terminal is shown, as against a pipe."""

import io

from rich.console import Console

from referee.cli import terminal


class Screen(io.StringIO):
    def isatty(self):
        return True


def test_a_warning_is_not_written_across_the_progress_bar(monkeypatch):
    screen = Screen()
    for console in ("_out", "_err"):
        monkeypatch.setattr(terminal, console, Console(file=screen, _environ={"TERM": "xterm"}))
    with terminal.progress("Reviewing"):
        terminal.warn("The video is cut short.")
    since_the_line_was_erased = screen.getvalue().partition("Warning")[0].rpartition("\x1b[2K")[2]
    assert "Reviewing" not in since_the_line_was_erased
