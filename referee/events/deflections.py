"""Touches that show only as a sudden turn: off a keeper, or between two moving pieces."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from referee.events.contact import Contact, deflection, swerve
from referee.events.flight import fit_flight
from referee.events.motion import History
from referee.events.path import Path, as_complex, between, velocity
from referee.events.run import Run
from referee.table.camera import Camera
from referee.table.geometry import Side
from referee.table.markings import FootballPitch, Pitch
from referee.table.pieces import BALL, Piece, Team

_AWAIT_NEXT_S = 0.06
_WITHIN_MM = 30.0
_OVER_THE_BASES_MM = 20.0


def deflections(
    history: History, run: Run, pitch: Pitch, camera: Camera, home_end: Side
) -> Iterator[tuple[Piece, Contact]]:
    """Sudden turns since the run was last examined, each with the piece that caused it."""
    steps = run.path.steps
    ripe = len(steps) - (1 if run.ended or history.t - steps[-1].t > _AWAIT_NEXT_S else 2)
    for start in [step for step in steps[1:ripe] if step.t > run.examined_t]:
        run.examined_t, place = start.t, steps.index(start)
        if not (stray := swerve(run.path, place)):
            continue
        contacts = [
            (piece, contact)
            for piece in _suspects(history, run, place)
            if (contact := deflection(run.path, place, stray, partial(history.position, piece)))
        ]
        if run.piece == BALL and not contacts and isinstance(pitch, FootballPitch):
            contacts += _unseen_keeper(history, run.path, place, pitch, home_end)
        if contacts:
            piece, contact = min(contacts, key=lambda found: found[1].misfit)
            flight = fit_flight(run.path, camera, history.t) if run.piece == BALL else None
            if flight is None or flight.height_mm(contact.step.t).value < _OVER_THE_BASES_MM:
                yield piece, contact


def _suspects(history: History, run: Run, place: int) -> Iterator[Piece]:
    before, start, end = run.path.steps[place - 1 : place + 2]
    stride = max(abs(end.z - start.z), abs(velocity(before, start)) * (end.t - start.t))
    moving = {other.piece for other in history.runs if other.path.last.t >= start.t}
    # The corner of a touch already known is only roughly placed, and can look like a second turn.
    just_touched = not start.seen or (place > 1 and not before.seen)
    for piece, seen in history.seen.items():
        near = abs(as_complex(seen.position.at) - start.z) < stride + _WITHIN_MM
        # Nothing but the ball bounces off a piece without moving it, unless that piece is held by its rod.
        immovable = near and ((run.piece == BALL and not just_touched) or piece.keeper)
        if piece != run.piece and (piece in moving or immovable):
            yield piece


def _unseen_keeper(
    history: History, path: Path, place: int, pitch: FootballPitch, home_end: Side
) -> Iterator[tuple[Piece, Contact]]:
    """Keepers often have bases of their own, which vision does not know. A ball that turns in the mouth of
    a goal with no keeper in sight has probably met one, though it may have been a post."""
    before, start, end = path.steps[place - 1 : place + 2]
    goal = Side.of(start.position.at.x)
    team = Team.HOME if goal is home_end else Team.AWAY
    keeper = Piece(f"{team}-keeper", team, keeper=True)
    onward = start.z + velocity(before, start) * (end.t - start.t)
    line_mm, mouth_mm = pitch.length_mm / 2, pitch.goal_width_mm / 2
    arriving = (
        abs(start.z.real) < line_mm
        and goal * onward.real > line_mm - _WITHIN_MM
        and abs(onward.imag) < mouth_mm
    )
    in_the_net = abs(end.z.real) > line_mm and abs(end.z.imag) < mouth_mm
    if any(piece.keeper and piece.team is team for piece in history.seen) or not arriving or in_the_net:
        return
    contact = Contact(between(start, end, 0.5), misfit=1.0, sigma_s=end.t - start.t, sure=False)
    yield keeper, contact
