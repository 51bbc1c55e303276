"""A take fed straight to the event stage, with its hands and heads in the way but without filming it."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.accuracy.cache import Cache, digest, source, stamp
from benchmarks.accuracy.model_tracker import Glimpse, ModelTrack
from benchmarks.accuracy.subject import Subject
from benchmarks.accuracy.true_table import true_table
from benchmarks.matchsim import switches
from benchmarks.matchsim.camera import Camera
from benchmarks.matchsim.log import Log
from benchmarks.matchsim.pitch import KEEPERS
from benchmarks.matchsim.rugby.oval import long_axis
from benchmarks.matchsim.silhouette import CELL, View, view_of
from benchmarks.matchsim.take import RATE, Take, has_fallen
from benchmarks.matchsim.truth import truth_of
from referee.table.geometry import Point
from referee.table.markings import Game
from referee.table.pieces import BALL, RIM_HEIGHT_MM, Piece, Team, keeper_of
from referee.table.sighting import Occlusion, Sighting
from referee.table.table import Table

_FEEDING = __name__, "benchmarks.accuracy.model_tracker", "benchmarks.accuracy.true_table", "referee.table"


class FedTake(Subject):
    """A take, seen as the preset that it was played under would film it, with the switches `words` on top."""

    is_passage = True

    def __init__(self, path: Path, cache: Path, words: Sequence[str] = (), group: str | None = None) -> None:
        self.path, self._words = path, list(words)
        self.group, self.name = group or path.stem, path.stem
        self.cache = Cache(cache / f"{path.stem}-{digest(path.resolve(), self._words)}")

    @cached_property
    def take(self) -> Take:
        return Take.load(self.path)

    @cached_property
    def look(self) -> switches.Look:
        return switches.parse([switches.nearest_preset(self.take.play), *self._words])[1]

    @cached_property
    def view(self) -> View:
        return self.cache.output("view", self._view_key, lambda: view_of(self.take, self.look))

    @property
    def key(self) -> str:
        return digest(self._view_key, source(*_FEEDING))

    def truth(self) -> Log:
        def label() -> Log:
            return truth_of(self.take, self.look, self._camera.fps, self.view.times, self.view.hidden)

        return self.cache.output("truth", self._view_key, label)

    def measures(self) -> Log:
        return self.cache.output("measures", self._view_key, lambda: self.take.pitch.measures)

    def table(self) -> Table:
        return self.cache.output("table", self.key, lambda: true_table(self.take.pitch, self._camera))

    def sightings(self) -> Sequence[Sighting]:
        return self.cache.output("sightings", self.key, self._track)

    def pieces(self) -> dict[int, Piece]:
        """By their numbers in the take. The tracker follows neither an odd keeper nor rugby's props."""
        pitch = self.take.pitch
        pieces = {pitch.ball_piece: BALL}
        for side, team in enumerate(Team):
            pieces |= {i: Piece(f"{team}-{n}", team) for n, i in enumerate(pitch.team(side), 1)}
            if pitch.game == Game.FOOTBALL and not self.look.odd_keeper:
                pieces[KEEPERS[side]] = keeper_of(team)
        return pieces

    @property
    def _view_key(self) -> str:
        return digest(stamp(self.path), source("benchmarks.matchsim"))

    @property
    def _camera(self) -> Camera:
        return Camera.drawn(self.take.seed, self.take.pitch, self.look)

    def _track(self) -> list[Sighting]:
        table, dice = self.table(), random.Random(self.take.seed)
        rows, columns = self.view.cells.shape[1:]
        corner = Point(-CELL * (columns - 1) / 2, CELL * (rows - 1) / 2)
        masks = [Occlusion(cells, corner, CELL) for cells in self.view.cells]
        reports = {}
        for number, piece in self.pieces().items():
            outline = (table.kits[piece.team] if piece.team else table.ball).outline
            glimpses = self._glimpses(
                number, table, RIM_HEIGHT_MM if piece.team else outline.short_mm / 2, masks
            )
            reports[piece] = list(map(ModelTrack(outline, dice).follow, glimpses))
        return [
            Sighting(t, {piece: seen for piece, each in reports.items() if (seen := each[n])}, None, masks[n])
            for n, t in enumerate(self.view.times.tolist())
        ]

    def _glimpses(
        self, number: int, table: Table, usual_mm: float, masks: list[Occlusion]
    ) -> Iterator[Glimpse]:
        """`usual_mm` is the height at which the tracker takes the piece to be."""
        view, path = self.view, self.take.poses[:, number]
        ticks = (view.times * RATE).round().astype(int)
        poses = path[ticks]
        along_x, along_y = long_axis(poses).T
        return map(
            Glimpse,
            view.times.tolist(),
            (table.camera.beneath(Point(*at), usual_mm) for at in view.apparent[:, number].tolist()),
            np.arctan2(along_y, along_x).tolist(),
            (np.linalg.norm(path[ticks + 1, :2] - poses[:, :2], axis=1) * RATE).tolist(),
            (has_fallen(poses) & (number < self.take.pitch.figures)).tolist(),
            view.hidden[:, number].tolist(),
            view.touched[:, number].tolist(),
            masks,
        )
