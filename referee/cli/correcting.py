"""`referee matches show`, `correct`, `score` and `judge`."""

import os
from collections.abc import Iterable
from pathlib import Path

from referee.cli.finding import find_match
from referee.cli.listing import rules_in_words, score_in_words
from referee.cli.rechoosing import Changes, rechosen
from referee.cli.terminal import say, warn
from referee.errors import InputError
from referee.library import Library, Result
from referee.library.records import account_of
from referee.live.home import Home
from referee.match.account import Account, Listed
from referee.review.clock import clock
from referee.review.folder import RECORD
from referee.review.stored import correct, correction, judge_again
from referee.rules import Call, Input, InputKind, Score
from referee.table.pieces import Team


def run_show(home: Home, match: str) -> None:
    account = account_of(find_match(home, match), warn)
    for listed in _standing(account):
        _say_call(listed, "", "yellow" if listed.is_open else "bold")
    say((f"Score: {score_in_words(Result.of(account))}", "bold"))


def run_correct(home: Home, match: str, number: int, verdict: str) -> None:
    folder = find_match(home, match)
    before = account_of(folder, warn)
    said = Input(before.end_t, InputKind(verdict), call=number)
    _say_changes(before, correct(folder, said, warn, before.revision))


def run_score(home: Home, match: str, home_points: int, away_points: int) -> None:
    folder, score = find_match(home, match), Score(home_points, away_points)
    before = after = account_of(folder, warn)
    wrong = [team for team in Team if score[team] != before.state.score[team]]
    # Both are checked before either is kept.
    for said in [correction(before, Input(0.0, InputKind.SCORE, team, points=score[team])) for team in wrong]:
        after = correct(folder, said, warn, after.revision)
    _say_scores(before, after)


def run_judge(home: Home, match: str, changes: Changes, out: Path | None) -> None:
    folder, library = find_match(home, match), Library(home.matches)
    before = account_of(folder, warn)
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


def _check_holds_no_other(out: Path, match: Account) -> None:
    """Another judgement of this match can be made again. Another match's record cannot."""
    there = account_of(out, warn) if os.path.lexists(out / RECORD) else match
    if Result.of(there).fingerprint != Result.of(match).fingerprint:
        raise InputError(f"{out} holds another match, which would be lost. Choose another folder for --out.")


def _say_changes(before: Account, after: Account) -> None:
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


def _say_scores(before: Account, after: Account) -> None:
    was, now = (score_in_words(Result.of(side)) for side in (before, after))
    say((f"Score: {now}", "bold"), ("" if was == now else f"  (it was {was})", "dim"))


def _say_call(listed: Listed, sign: str, style: str) -> None:
    say(
        (sign, style),
        (f"{f'#{listed.number}':>4} {clock(listed.call.t):>7}  ", "dim"),
        (listed.words, style),
        (f"  ({listed.call.rule})" if listed.call.rule else "", "dim"),
    )


def _standing(account: Account) -> Iterable[Listed]:
    return (each for each in account.calls if each.stands)
