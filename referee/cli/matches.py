"""`referee matches`: the work of each of the library's commands."""

import os
import sys
import webbrowser
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import typer
from rich.cells import cell_len
from rich.filesize import decimal

from referee.app.stored import correct, correction, illustrate, judge_again, lacks_film, publish
from referee.app.tasks import MAKING_THE_FILM, write_export
from referee.cli.arguments import find_match, folder_at, is_a_folder, name_in
from referee.cli.review import TerminalListener
from referee.cli.terminal import progress, say, say_json, warn
from referee.errors import InputError
from referee.files import stamp_of
from referee.match.history import History, Listed
from referee.output.exports import EXPORTS, export_called
from referee.output.wording import clock
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Call, Choices, Input, InputKind, Level, Score, rule_set
from referee.rules.options import OPTIONS, SETTINGS
from referee.rules.rule_sets import RULE_SETS
from referee.store.head_to_head import head_to_head
from referee.store.home import Home
from referee.store.layout import RECORD, REPORT, is_report
from referee.store.records import InPlayError, history_of
from referee.store.repository import MatchRepository
from referee.store.summary import Result, Summary, summary_of
from referee.table.markings import Game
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
        return MatchRepository(home.matches).matches(warn=warn, progress=move_bar)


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


def run_show(home: Home, match: str) -> None:
    history = history_of(find_match(home, match), warn)
    for listed in _standing(history):
        _say_call(listed, "", "yellow" if listed.is_open else "bold")
    say((f"Score: {score_in_words(Result.of(history))}", "bold"))


def run_correct(home: Home, match: str, number: int, verdict: str) -> None:
    folder = find_match(home, match)
    before = history_of(folder, warn)
    said = Input(before.end_t, InputKind(verdict), call=number)
    _say_changes(before, correct(folder, said, warn, before.revision))


def run_score(home: Home, match: str, home_points: int, away_points: int) -> None:
    folder, score = find_match(home, match), Score(home_points, away_points)
    before = after = history_of(folder, warn)
    wrong = [team for team in Team if score[team] != before.state.score[team]]
    # Both are checked before either is kept.
    for said in [correction(before, Input(0.0, InputKind.SCORE, team, points=score[team])) for team in wrong]:
        after = correct(folder, said, warn, after.revision)
    _say_scores(before, after)


def run_judge(home: Home, match: str, changes: "Changes", out: Path | None) -> None:
    folder, library = find_match(home, match), MatchRepository(home.matches)
    before = history_of(folder, warn)
    choices = rechosen(before.rules.choices, changes, before.table.game)
    if choices == before.rules.choices and not before.replayed.differs_from:
        raise InputError(
            f"The match has been judged by those rules already ({rules_in_words(choices)}). Change them with "
            "--rules, --with, --without or --level."
        )
    if out:
        _check_holds_no_other(out, before)
        after, kept = judge_again(folder, before, choices, out, warn), f"in {out}"
    else:
        with library.draft() as draft:
            after = judge_again(folder, before, choices, draft, warn)
            kept = f"as {library.admit(draft)}"
    say(f"Judged by {rules_in_words(choices)}, and kept {kept}")
    _say_changes(before, after)


def _check_holds_no_other(out: Path, match: History) -> None:
    """Another judgement of this match can be made again. Another match's record cannot."""
    there = history_of(out, warn) if os.path.lexists(out / RECORD) else match
    if Result.of(there).fingerprint != Result.of(match).fingerprint:
        raise InputError(f"{out} holds another match, which would be lost. Choose another folder for --out.")


def _say_changes(before: History, after: History) -> None:
    old, new = ({_gist(each.call): each for each in _standing(side)} for side in (before, after))
    gone = [(each, "- ", "red") for key, each in old.items() if key not in new]
    come = [(each, "+ ", "green") for key, each in new.items() if key not in old]
    for change in sorted((*gone, *come), key=lambda change: change[0].call.t):
        _say_call(*change)
    if not gone and not come:
        say("No call has changed.")
    _say_scores(before, after)


def _gist(call: Call) -> tuple[object, ...]:
    """Other rules may number the same call differently, and have other words for it."""
    return call.t, call.kind, call.team, call.sure, call.direct, call.points


def _say_scores(before: History, after: History) -> None:
    was, now = (score_in_words(Result.of(side)) for side in (before, after))
    say((f"Score: {now}", "bold"), ("" if was == now else f"  (it was {was})", "dim"))


def _say_call(listed: Listed, sign: str, style: str) -> None:
    say(
        (sign, style),
        (f"{f'#{listed.number}':>4} {clock(listed.call.t):>7}  ", "dim"),
        (listed.words, style),
        (f"  ({listed.call.rule})" if listed.call.rule else "", "dim"),
    )


def _standing(history: History) -> Iterable[Listed]:
    return (each for each in history.calls if each.stands)


def run_open(home: Home, match: str, offline: bool, with_film: bool) -> None:
    folder = find_match(home, match)
    with _working_from(folder) as history:
        try:
            if with_film and lacks_film(folder):
                with progress(MAKING_THE_FILM) as move_bar:
                    illustrate(folder, history, move_bar)
        except InputError as error:
            warn(f"The report will have no film. {error}")
        try:
            with progress("Cutting clips") as move_bar:
                publish(folder, history, move_bar)
        except InputError as error:
            if offline:
                raise
            warn(str(error))  # The served page is made from the record.
    if offline:
        say("The report is ", (str(folder / REPORT), "bold"))
        webbrowser.open((folder / REPORT).absolute().as_uri())
    else:
        from referee.cli.serve import run_serve

        run_serve(home, "127.0.0.1", 0, folder)


def run_export(home: Home, match: str, kind: str | None, out: Path | None) -> None:
    folder = find_match(home, match)
    if kind is None:
        say_columns(("Kind", "What it is"), [(each.name, each.about) for each in EXPORTS.values()])
        return
    export = export_called(kind)
    if out is None or is_a_folder(out):
        out = (out or Path()) / f"{folder.name}-{export.file_name}"
    with _working_from(folder) as history:
        write_export(folder, history, export.name, out, TerminalListener())
        say(f"Saved {out}")
    if export.name == "page" and lacks_film(folder):
        warn("It lacks close-ups, since the film has not been made. `referee matches open` makes it.")


def run_add(home: Home, path: Path) -> None:
    say(f"Added as {MatchRepository(home.matches).add(folder_at(path), warn)}")


def run_delete(home: Home, matches: Sequence[str], ask: bool) -> None:
    """Nothing is deleted unless every name is good."""
    library = MatchRepository(home.matches)
    names = list(dict.fromkeys(name_in(library, match) for match in matches))
    summaries = [summary_of(library.folder(name)) for name in names]
    if held := next((summary for summary in summaries if summary.in_play), None):
        raise InPlayError(held.name)
    if ask:
        if not sys.stdin.isatty():
            raise InputError("There is no terminal to ask on. Give --yes to delete without asking.")
        say_matches(summaries)
        which = "this match, and any video in its folder"
        if len(names) > 1:
            which = f"these {len(names)} matches, and any video in their folders"
        typer.confirm(f"Delete {which}, for good?", abort=True)
    for name in names:
        library.delete(name)
        say(f"Deleted {name}")


@contextmanager
def _working_from(folder: Path) -> Iterator[History]:
    """A film takes minutes, and the report written with it must not undo a correction made meanwhile."""
    history = history_of(folder, warn)
    stamp = stamp_of(folder / RECORD)
    yield history
    if stamp_of(folder / RECORD) != stamp and is_report(folder / REPORT):
        publish(folder, history_of(folder, warn))


@dataclass(frozen=True, slots=True)
class Changes:
    rules: str | None
    added: tuple[str, ...]
    dropped: tuple[str, ...]
    level: str | None


def rechosen(stored: Choices, changes: Changes, game: Game) -> Choices:
    """Another rule set keeps the options that it offers. A club's file says everything for itself."""
    named = chosen_rules(RuleFlags(changes.rules or stored.rules, level=changes.level), game).choices
    base = stored if (changes.rules or stored.rules).lower() in RULE_SETS else named
    dropped = {_in_force(word, base) for word in changes.dropped}
    kept = [name for name in base.options if name not in dropped and named.rules in OPTIONS[name].offered_in]
    settings = {name: value for name, value in base.settings.items() if SETTINGS[name].needs in (None, *kept)}
    options = (*kept, *(word.lower() for word in changes.added))
    return rule_set(named.rules, options, named.level if changes.level else base.level, settings).choices


def _in_force(word: str, choices: Choices) -> str:
    for name in choices.options:
        if word.lower() in (name, OPTIONS[name].clause.lower()):
            return name
    held = f"only {', '.join(choices.options)}" if choices.options else "none"
    raise InputError(f"There is no option '{word}' to drop: these rules have {held}.")
