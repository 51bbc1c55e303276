"""`referee matches list` and `head-to-head`."""

from collections.abc import Sequence
from dataclasses import asdict

from rich.cells import cell_len
from rich.filesize import decimal

from referee.cli.terminal import progress, say, say_json, warn
from referee.library import Library, Result, Summary, head_to_head
from referee.live.home import Home
from referee.rules import Choices, Level
from referee.table.pieces import Team


def run_list(home: Home, as_json: bool) -> None:
    summaries = _summaries(home)
    if as_json:
        say_json([asdict(summary) for summary in summaries])
    elif summaries:
        say_matches(summaries)
    else:
        say(f"There are no matches in {home.matches} yet. Play one, or review a video with no --out.")


def run_head_to_head(home: Home, name: str | None, opponent: str | None, as_json: bool) -> None:
    rivalries = head_to_head(_summaries(home), name, opponent)
    if as_json:
        say_json([asdict(rivalry) for rivalry in rivalries])
    elif rivalries:
        say_columns(
            ("Team", "Opponent", "Game", "Played", "Won", "Drawn", "Lost", "For", "Against", "Unfinished"),
            [list(asdict(rivalry).values()) for rivalry in rivalries],
        )
        if any(rivalry.unfinished for rivalry in rivalries):
            say(("An unfinished match counts in no other column.", "dim"))
    else:
        whose = f" between {name} and {opponent}" if opponent else f" played by {name}" if name else ""
        say(f"There are no matches{whose} in {home.matches}.")


def say_matches(summaries: Sequence[Summary]) -> None:
    say_columns(("Name", "Score", "Rules", "Length", "Calls", "Size", ""), [_row(each) for each in summaries])


def say_columns(headings: Sequence[str], rows: Sequence[Sequence[str | int]]) -> None:
    """A row is never wrapped or cut, so that it can be searched for, and its name copied."""
    widths = [max(cell_len(str(cell)) for cell in column) for column in zip(headings, *rows, strict=True)]
    are_numbers = [any(isinstance(cell, int) for cell in column) for column in zip(*rows, strict=True)]
    for row in (headings, *rows):
        cells = []
        for cell, width, is_number in zip(map(str, row), widths, are_numbers, strict=True):
            gap = " " * (width - cell_len(cell))
            cells.append(gap + cell if is_number else cell + gap)
        say(("  ".join(cells).rstrip(), "bold" if row is headings else ""))


def score_in_words(result: Result) -> str:
    score = ", ".join(f"{result.teams[team].name} {result.score[team]}" for team in Team)
    return f"{score} (shoot-out {tally.home}-{tally.away})" if (tally := result.shoot_out) else score


def rules_in_words(choices: Choices) -> str:
    level = () if choices.level is Level.STANDARD else (choices.level,)
    return ", ".join((choices.rules, *level, *choices.options))


def _summaries(home: Home) -> list[Summary]:
    """A match takes a second or two to read, the first time that it is listed."""
    with progress("Reading the matches") as move_bar:
        return Library(home.matches).matches(warn=warn, progress=move_bar)


def _row(summary: Summary) -> list[str | int]:
    size, notes = decimal(summary.size_bytes), "; ".join(_notes(summary))
    if (result := summary.result) is None:
        return [summary.name, "", "", "", "", size, notes]
    length = "{}:{:02d}".format(*divmod(round(result.length_s), 60))
    return [summary.name, score_in_words(result), result.choices.rules, length, result.calls, size, notes]


def _notes(summary: Summary) -> list[str]:
    result = summary.result
    questions = result.open_questions if result else 0
    notes = (
        summary.in_play and "in play",
        result and not result.finished and "unfinished",
        questions and f"{questions} open question{'s' * (questions != 1)}",
        summary.repeats and f"{summary.repeats} judged again",
        summary.problem,
    )
    return [note for note in notes if isinstance(note, str)]
