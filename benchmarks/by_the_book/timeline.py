"""Prints what the players did beside what the referee said."""

from collections.abc import Iterator
from itertools import groupby

from benchmarks.by_the_book.marking import Marks
from benchmarks.by_the_book.match import Doing, Match
from benchmarks.by_the_book.spoiling import Spoiling
from referee.events import AtPosts, Crossing, Placed, Play, Settled, Struck, Touch
from referee.rules import Call
from referee.table import BALL, Layout, Piece

_REFEREE = " " * 24
"""The referee's lines are set in from the players'."""


def timeline(match: Match, marks: Marks, spoiling: Spoiling | None = None) -> str:
    """One line for each flick, each run of pieces set down, and each decision, at the time it was made."""
    lines = [*_doings(match, marks), *_decisions(marks)]
    if spoiling:
        events = " ".join(map(_event, (*spoiling.lost, *spoiling.invented)))
        lines.append((spoiling.start_t, f"*** SPOILT, {spoiling.kind}: {events}"))
    true, called = match.score, marks.score
    return "\n".join(
        [
            f"{match.rules}, seed {match.seed}. Home (h) attacks +x in the first half. Places are in mm.",
            *(f"{t:7.2f}  {line}" for t, line in sorted(lines, key=lambda line: line[0])),
            f"True score {true.home}-{true.away}; the referee's {called.home}-{called.away}.",
        ]
    )


def describe(call: Call) -> str:
    """A call's kind, clause and reason."""
    return " ".join(filter(None, (call.kind, call.rule, call.reason)))


def _doings(match: Match, marks: Marks) -> Iterator[tuple[float, str]]:
    for _, group in groupby(
        match.doings, lambda doing: doing.incident if _is_figure_set(doing) else id(doing)
    ):
        doing, *more = group
        seen = (
            f"{len(more) + 1} figures"
            if len(more) > 1
            else " ".join(_event(*e) for e in _events(doing, more))
        )
        true = [
            " ".join(filter(None, (call.kind, call.team, "(optional)" * call.optional)))
            + " (NEVER MADE)" * any(call is missed for _, missed in marks.never_made)
            for call in doing.calls
        ]
        yield doing.start_t, f"{doing.incident}: {seen}" + f"  => {', '.join(true)}" * bool(true)


def _events(doing: Doing, more: list[Doing]) -> Iterator[tuple[Play, Piece | None]]:
    for each in (doing, *more):
        first = each.events[0] if each.events else None
        yield from ((event, first.piece if isinstance(first, Struck) else None) for event in each.events)


def _decisions(marks: Marks) -> Iterator[tuple[float, str]]:
    for decision in marks.decisions:
        call = decision.call
        notes = [
            f"#{decision.number} {describe(call)}{'' if call.sure else '?'}",
            f"-> {call.team}" * bool(call.team),
            f"(of {call.t:.2f})",
            "silent" * decision.silent,
            f"withdraws {list(decision.withdraws)}" * bool(decision.withdraws),
            "<<< WRONG" * any(call is wrong for wrong in marks.wrong),
        ]
        yield decision.decided_t, _REFEREE + " ".join(filter(None, notes))


def _is_figure_set(doing: Doing) -> bool:
    return any(isinstance(event, Placed) and event.piece is not BALL for event in doing.events)


def _event(event: Play, flicked: Piece | None = None) -> str:
    match event:
        case Struck(piece=piece, before=layout) | Placed(piece=piece, after=layout):
            return _place(piece, layout)
        case Touch():
            return f"{event.mover.name}>{event.other.name}"
        case Crossing():
            return f"out({event.ball.at.x:.0f},{event.ball.at.y:.0f})"
        case AtPosts():
            return f"posts(inside {event.inside_mm.value:.0f}, above {event.above_mm.value:.0f})"
        case Settled():
            places = [_place(piece, event.after) for piece in dict.fromkeys((flicked or BALL, BALL))]
            return " ".join(["| flew" if event.flew else "|", *places])


def _place(piece: Piece, layout: Layout) -> str:
    return f"{piece.name}({layout[piece].at.x:.0f},{layout[piece].at.y:.0f})"
