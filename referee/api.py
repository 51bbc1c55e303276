"""The public Python API. It takes and gives plain values, so that all behind it is free to change."""

import json
import os
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from referee.app import matches
from referee.app.overwriting import check_table_may_go
from referee.app.review import Request, review
from referee.calibration.accuracy import cautions
from referee.calibration.footage import learn_table
from referee.calibration.measures import Measures
from referee.errors import InputError
from referee.match.history import History, Listed
from referee.match.player_input import typed_input
from referee.output.exports import export_called, text
from referee.output.logs import rounded_mm
from referee.progress import Listener
from referee.rulebook.choosing import RuleFlags, chosen_rules
from referee.rules import InputKind
from referee.store import league
from referee.store.layout import RECORD
from referee.store.repository import MatchRepository, check_not_in_play
from referee.store.settings import Home
from referee.table import Game, Outline, Team
from referee.table.file import save_table
from referee.video.footage import Footage
from referee.video.timing import ReadOptions

AnyPath = str | os.PathLike[str]
_Word = TypeVar("_Word", bound=StrEnum)


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchCall:
    """`referee.Call`: a call in plain values, as in `calls.jsonl`, where `kind` is named `call`."""

    number: int
    t: float
    kind: str
    team: str | None
    sure: bool
    rule: str | None
    reason: str | None
    at: tuple[float, float] | None
    margin_mm: float | None
    gap_mm: float | None
    points: int | None
    words: str
    stands: bool
    """False once the players have overruled it."""


class Match:
    """A match folder. Get one from `review_video` or `open_match`."""

    def __init__(self, folder: Path, history: History | None = None) -> None:
        self.folder, self._repository = folder, MatchRepository(folder.resolve().parent, _warn)
        self._history = history or self._repository.history(folder)

    @property
    def names(self) -> tuple[str, str]:
        """Home first."""
        return self._history.names[Team.HOME], self._history.names[Team.AWAY]

    @property
    def score(self) -> tuple[int, int]:
        """Home first."""
        return self._history.score.home, self._history.score.away

    @property
    def finished(self) -> bool:
        return self._history.scoresheet.is_over

    @property
    def calls(self) -> tuple[MatchCall, ...]:
        """In the order of play, with those that were overruled."""
        return tuple(map(_call, self._history.calls))

    def statistics(self) -> dict[str, Any]:
        """The content of the `statistics-json` export."""
        document: dict[str, Any] = json.loads(text.statistics_json(self._history))
        return document

    def correct(self, number: int, verdict: str) -> None:
        """Answer or overrule a call, by `yes`, `no`, `other_team` or `play_on`, or `restore` it."""
        self._tell(input=_word(InputKind, verdict, "verdict"), call=number)

    def set_score(self, team: str, points: int) -> None:
        self._tell(input=InputKind.SCORE, team=matches.team_in(self._history, team), points=points)

    def add_score(self, team: str, kind: str, t: float) -> None:
        """Adds a goal, try or kick that the referee missed, at `t` seconds into the recording."""
        self._tell(
            input=InputKind.MISSED_SCORE, team=matches.team_in(self._history, team), award=kind, when=t
        )

    def end(self, *, undo: bool = False) -> None:
        """Ends an unfinished match, with the score as it stands, or takes that back."""
        self._tell(input=InputKind.UNDO if undo else InputKind.END_MATCH)

    def rename(self, team: str, name: str) -> None:
        meant = matches.team_in(self._history, team)
        self._history = matches.rename(self._repository, self.folder, meant, name)

    def choose(self) -> None:
        """Makes this judgement of the match the one that counts in its library."""
        self._history = matches.choose(self._repository, self.folder)

    def judge_again(
        self,
        out: AnyPath,
        *,
        rules: AnyPath | None = None,
        options: Sequence[str] | None = None,
        level: str | None = None,
        force: bool = False,
    ) -> "Match":
        """The same play as a new match, keeping whatever rules are not given here. No video is needed."""
        flags = replace(_flags(rules, options or (), level), are_all_options=options is not None)
        choices = chosen_rules(flags, self._history.table.game, self._history.rules.choices).choices
        return Match(
            _path(out), matches.judge_again(self._repository, self.folder, choices, _path(out), force)
        )

    def export(self, kind: str, out: AnyPath, *, force: bool = False) -> None:
        """Writes an export, as the command does, but never over a match's own files or recordings."""
        check_not_in_play(self.folder)
        matches.write_export(
            self._repository, self.folder, export_called(kind).name, _path(out), _Warner(), force
        )

    def _tell(self, **fields: object) -> None:
        self._history = matches.correct(self._repository, self.folder, typed_input(fields))


def calibrate_table(
    setup: AnyPath,
    out: AnyPath,
    *,
    length_mm: float,
    game: str | None = None,
    width_mm: float | None = None,
    camera_height_mm: float | None = None,
    base_mm: float | None = None,
    ball_mm: float | tuple[float, float] | None = None,
    posts_mm: tuple[float, float] | None = None,
    force: bool = False,
) -> None:
    """Write a table file from a photo or video of the line-up, as `referee calibrate` does."""
    setup, out = _path(setup), _path(out)
    if setup.resolve() == out.resolve():
        raise InputError(f"Writing {out} would replace the set-up picture. Choose another name.")
    if not force:
        check_table_may_go(out)
    ball = Outline.circle(ball_mm) if isinstance(ball_mm, int | float) else ball_mm and Outline(*ball_mm)
    marked_for = None if game is None else _word(Game, game, "game")
    measures = Measures(marked_for, length_mm, width_mm, camera_height_mm, base_mm, ball, posts_mm)
    with Footage([setup]) as footage:
        table = learn_table(footage, measures).table
    save_table(table, out)
    for words in cautions(table):
        _warn(words)


def review_video(
    video: AnyPath | Sequence[AnyPath],
    out: AnyPath,
    *,
    table: AnyPath,
    rules: AnyPath | None = None,
    options: Sequence[str] = (),
    level: str | None = None,
    start: str | None = None,
    inputs: AnyPath | None = None,
    names: tuple[str, str] | None = None,
    fps: float | None = None,
    slowed: float | None = None,
    report: bool = True,
    force: bool = False,
) -> Match:
    """Referee a recording, or its parts in order, into the folder `out`, as `referee review` does."""
    videos = [video] if isinstance(video, str | os.PathLike) else video
    request = Request(
        videos=tuple(map(_path, videos)),
        out=_path(out),
        table=_path(table),
        flags=replace(_flags(rules, options, level), start=start),
        inputs=None if inputs is None else _path(inputs),
        reading=ReadOptions(fps, slowed),
        names=dict(zip(Team, names or (), strict=False)),
        report=report,
        force=force,
    )
    return Match(request.out, review(request, _Warner()))


def open_match(folder: AnyPath) -> Match:
    """A review's folder, or a match in the library."""
    path = _path(folder)
    return Match(path.parent if path.name == RECORD else path)


def league_tables(
    home: AnyPath | None = None,
    *,
    since: date | str | None = None,
    until: date | str | None = None,
    night: date | str | None = None,
) -> list[dict[str, Any]]:
    """The league table of each game in a home's library, as `referee matches league --json` gives them."""
    season = league.Season.typed(since, until, night)
    repository = MatchRepository((Home.usual() if home is None else Home(_path(home))).matches, _warn)
    tables = [asdict(table) for table in league.league_tables(repository.summaries(), season)]
    plain: list[dict[str, Any]] = json.loads(json.dumps(tables, default=date.isoformat))
    return plain


class _Warner(Listener):
    def warn(self, words: str) -> None:
        _warn(words)


def _warn(words: str) -> None:
    warnings.warn(words, stacklevel=2)


def _expanded(path: AnyPath) -> str:
    """With ~ for the user's home. Unlike `Path.expanduser`, this leaves alone a file called ~final.mp4."""
    return os.path.expanduser(path)  # noqa: PTH111


def _path(path: AnyPath) -> Path:
    return Path(_expanded(path))


def _flags(rules: AnyPath | None, options: Sequence[str], level: str | None) -> RuleFlags:
    # A string is a sequence too, but of letters.
    named = (options,) if isinstance(options, str) else tuple(options)
    return RuleFlags(None if rules is None else _expanded(rules), named, level)


def _word(words: type[_Word], word: str, meaning: str) -> _Word:
    try:
        return words(word.lower())
    except ValueError:
        raise InputError(f"There is no {meaning} called '{word}'.") from None


def _call(listed: Listed) -> MatchCall:
    call = listed.call
    return MatchCall(
        number=listed.number,
        t=round(call.t, 3),
        kind=call.kind.value,
        team=call.team and call.team.value,
        sure=call.sure,
        rule=call.rule,
        reason=call.reason and call.reason.value,
        at=None if call.at is None else (round(call.at.x, 2), round(call.at.y, 2)),
        margin_mm=rounded_mm(call.margin_mm),
        gap_mm=rounded_mm(call.gap_mm),
        points=call.points,
        words=listed.words,
        stands=listed.stands,
    )
