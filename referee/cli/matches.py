"""`referee matches`: the work of each of the library's commands."""

import sys
import webbrowser
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import typer
from rich.filesize import decimal

from referee.app import matches
from referee.cli.flags import is_a_folder
from referee.cli.review import TerminalListener, call_parts
from referee.cli.terminal import progress, say, say_columns, say_json, warn
from referee.errors import InputError
from referee.match.history import History, Listed
from referee.match.player_input import typed_input
from referee.output.exports import EXPORTS, export_called
from referee.output.wording import counted, minutes
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import Call, Choices, Input, InputKind, Level, Reason, Score
from referee.rules.wording import correction_in_words
from referee.store.head_to_head import head_to_head
from referee.store.layout import REPORT
from referee.store.recordings import unfilmed
from referee.store.repository import MatchRepository, check_not_in_play, folder_at
from referee.store.settings import Home
from referee.store.summary import Result, Summary
from referee.table import Team


def run_list(repository: MatchRepository, as_json: bool) -> None:
    summaries = read_summaries(repository)
    if as_json:
        say_json([asdict(summary) for summary in summaries])
    elif summaries:
        _say_matches(summaries)
    else:
        say(f"There are no matches in {repository.path} yet. Play one, or review a video with no --out.")


def run_head_to_head(
    repository: MatchRepository, name: str | None, opponent: str | None, as_json: bool
) -> None:
    rivalries = head_to_head(read_summaries(repository), name, opponent)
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
        say(f"There are no matches{whose} in {repository.path}.")


def run_show(repository: MatchRepository, match: str) -> None:
    history = repository.history(repository.find(match))
    for listed in _standing(history):
        _say_call(listed, "", "yellow" if listed.is_open else "bold")
    say((f"Score: {score_in_words(Result.of(history))}", "bold"))


def run_correct(repository: MatchRepository, match: str, number: int, verdict: str) -> None:
    folder = repository.find(match)
    before, said = repository.history(folder), Input(0.0, InputKind(verdict), call=number)
    _say_changes(before, matches.correct(repository, folder, said, before.revision))


def run_score(repository: MatchRepository, match: str, home_points: int, away_points: int) -> None:
    folder = repository.find_at_rest(match)
    before = after = repository.history(folder)
    if before.score != Score(home_points, away_points):
        said = typed_input({"input": InputKind.BOTH_SCORES, "score": [home_points, away_points]})
        after = matches.correct(repository, folder, said, before.revision)
    _say_scores(before, after)


def run_add_score(repository: MatchRepository, match: str, team: str, kind: str, t: float) -> None:
    before = repository.history(folder := repository.find(match))
    said = typed_input(
        {"input": InputKind.MISSED_SCORE, "team": matches.team_in(before, team), "award": kind, "when": t}
    )
    _say_changes(before, matches.correct(repository, folder, said, before.revision))


def run_end(repository: MatchRepository, match: str, undo: bool) -> None:
    before = repository.history(folder := repository.find(match))
    said = Input(0.0, InputKind.UNDO if undo else InputKind.END_MATCH)
    _say_changes(before, matches.correct(repository, folder, said, before.revision))


def run_rename(repository: MatchRepository, match: str, team: str, name: str) -> None:
    before = repository.history(folder := repository.find(match))
    _say_scores(before, matches.rename(repository, folder, matches.team_in(before, team), name))


def run_choose(repository: MatchRepository, match: str) -> None:
    folder = repository.find(match)
    if folder.resolve().parent != repository.path.resolve():
        raise InputError(
            f"{match} is not in the library, so it cannot count. `referee matches add` puts it in."
        )
    chosen = matches.choose(repository, folder)
    say(f"{folder.name} is the judgement that counts: {score_in_words(Result.of(chosen))}")


def run_judge(
    repository: MatchRepository, match: str, flags: RuleFlags, out: Path | None, force: bool
) -> None:
    folder = repository.find_at_rest(match)
    before = repository.history(folder)
    choices = chosen_rules(flags, before.table.game, before.rules.choices).choices
    if choices == before.rules.choices and not before.differs_from:
        raise InputError(
            f"The match has been judged by those rules already ({_rules_in_words(choices)}). Change them "
            "with --rules, --with, --without or --level."
        )
    if out:
        after, kept = matches.judge_again(repository, folder, choices, out, force), f"in {out}"
    else:
        with repository.draft() as draft:
            after = matches.judge_again(repository, folder, choices, draft)
            kept = f"as {repository.admit(draft)}"
    say(f"Judged by {_rules_in_words(choices)}, and kept {kept}")
    _say_changes(before, after)


def run_open(home: Home, match: str, offline: bool, with_film: bool) -> None:
    repository = MatchRepository(home.matches, warn)
    folder = repository.find_at_rest(match)
    repository.history(folder)  # A record that cannot be read is an error, and not a want of film.
    try:
        if with_film and unfilmed(folder):
            matches.make_film(repository, folder, TerminalListener())
    except InputError as error:
        warn(f"The report will have no film. {error}")
    try:
        with progress("Cutting clips") as move_bar:
            matches.write_report(repository, folder, move_bar)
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


def run_export(
    repository: MatchRepository, match: str, kind: str | None, out: Path | None, force: bool
) -> None:
    folder = repository.find_at_rest(match)
    if kind is None:
        say_columns(("Kind", "What it is"), [(each.name, each.about) for each in EXPORTS.values()])
        return
    export = export_called(kind)
    if out is None or is_a_folder(out):
        out = (out or Path()) / f"{folder.name}-{export.file_name}"
    matches.write_export(repository, folder, export.name, out, TerminalListener(), force)
    say(f"Saved {out}")
    if export.name == "page" and unfilmed(folder):
        warn("It lacks close-ups, since the film has not been made. `referee matches open` makes it.")


def run_add(repository: MatchRepository, path: Path) -> None:
    check_not_in_play(folder := folder_at(path))
    say(f"Added as {matches.add(repository, folder)}")


def run_delete(repository: MatchRepository, typed: Sequence[str], ask: bool) -> None:
    """Nothing is deleted unless every name is good."""
    names = list(dict.fromkeys(map(repository.name_of, typed)))
    for name in names:
        check_not_in_play(repository.folder(name))
    if ask:
        if not sys.stdin.isatty():
            raise InputError("There is no terminal to ask on. Give --yes to delete without asking.")
        _say_matches([repository.summary(repository.folder(name)) for name in names])
        which = "this match, and any video in its folder"
        if len(names) > 1:
            which = f"these {len(names)} matches, and any video in their folders"
        typer.confirm(f"Move {which}, to the bin?", abort=True)
    for name in names:
        repository.delete(name)
        say(f"Moved {name} to the bin.")
    say(
        ("`referee matches restore NAME` undoes that, and `referee matches empty-bin` frees the room.", "dim")
    )


def read_summaries(repository: MatchRepository) -> list[Summary]:
    """With a progress bar, since a match takes a second or two to read the first time."""
    with progress("Reading the matches") as move_bar:
        return repository.summaries(move_bar)


def score_in_words(result: Result) -> str:
    score = ", ".join(f"{result.teams[team].name} {result.score[team]}" for team in Team)
    return f"{score} (shoot-out {tally.home}-{tally.away})" if (tally := result.shoot_out) else score


def _say_matches(summaries: Sequence[Summary]) -> None:
    say_columns(("Name", "Score", "Rules", "Length", "Calls", "Size", ""), [_row(each) for each in summaries])


def _rules_in_words(choices: Choices) -> str:
    level = () if choices.level is Level.STANDARD else (choices.level,)
    return ", ".join((choices.rules, *level, *choices.options))


def _row(summary: Summary) -> list[str | int]:
    size, notes = decimal(summary.size_bytes), "; ".join(_notes(summary))
    if (result := summary.result) is None:
        return [summary.name, "", "", "", "", size, notes]
    length = minutes(round(result.length_s))
    return [summary.name, score_in_words(result), result.choices.rules, length, result.calls, size, notes]


def _notes(summary: Summary) -> list[str]:
    result = summary.result
    questions = result.open_questions if result else 0
    notes = (
        summary.in_play and "in play",
        result and not result.finished and "unfinished",
        result and result.solo and "solo",
        questions and counted(questions, "open question"),
        summary.repeats and f"{summary.repeats} judged again",
        not summary.counts and "another judgement counts",
        summary.problem,
    )
    return [note for note in notes if isinstance(note, str)]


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
    """What makes two calls the same, though other rules may number and word them differently."""
    return call.t, call.kind, call.team, call.sure, call.direct, call.points


def _say_scores(before: History, after: History) -> None:
    was, now = (score_in_words(Result.of(side)) for side in (before, after))
    say((f"Score: {now}", "bold"), ("" if was == now else f"  (it was {was})", "dim"))


def _say_call(listed: Listed, sign: str, style: str) -> None:
    say((sign, style), *call_parts(listed.number, listed.call, listed.words, style))


def _standing(history: History) -> Iterable[Listed]:
    """The calls that stand. One that only acknowledges a correction says what that was."""
    corrections = {
        decision.number: correction_in_words(entry.happening, history.names)
        for entry in history.entries
        if isinstance(entry.happening, Input)
        for decision, _ in entry.calls
        if decision.call.reason is Reason.CORRECTED
    }
    standing = (each for each in history.calls if each.stands)
    return (replace(each, words=corrections.get(each.number) or each.words) for each in standing)
