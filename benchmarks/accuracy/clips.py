"""Labelled clips in a folder, calibrated and tracked as `referee review` does it."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy.cache import Cache, digest, source, stamp
from benchmarks.accuracy.subject import Subject
from benchmarks.matchsim.log import Log
from referee.calibration.footage import fitted, learn_table, match_start
from referee.calibration.measures import Measures
from referee.cli.flags import parse_ball, parse_posts
from referee.match.player_input import read_inputs
from referee.rules import CallKind, Input
from referee.table.file import parse_table, table_content
from referee.table.markings import Game
from referee.table.sighting import Sighting
from referee.table.table import Table
from referee.video.footage import Footage
from referee.vision.tracker import Tracker

_SEEING = (
    "referee.video",
    "referee.table",
    "referee.vision",
    "referee.calibration",
)
"""All that a table and sightings depend on. Calibration uses vision, and a recording is fitted by both."""


class Clip(Subject):
    """`NAME.mp4` and `NAME.truth.json`, beside their table's `setup.mp4` and `measures.json`."""

    def __init__(self, video: Path, cache: Path) -> None:
        folder = video.resolve().parent
        self.video, self._setup, self._measures = video, folder / "setup.mp4", folder / "measures.json"
        self.group, self.name, self.is_passage = folder.name, video.stem, video.stem.endswith("passage")
        self._table_cache = Cache(cache / f"{folder.name}-{digest(folder)}")
        self.cache = Cache(self._table_cache.folder / self.name)

    @property
    def key(self) -> str:
        return digest(self._table_key, stamp(self.video), self.truth()["start"])

    def truth(self) -> Log:
        return dict(json.loads(self.video.with_suffix(".truth.json").read_text()))

    def measures(self) -> Log:
        return dict(json.loads(self._measures.read_text()))

    def inputs(self) -> Sequence[Input]:
        path = self.video.with_suffix(".inputs.jsonl")
        return read_inputs(path) if path.exists() else ()

    def table(self) -> Table:
        with Footage([self.video]) as footage:
            return fitted(self._calibrated(), footage)

    def sightings(self) -> Sequence[Sighting]:
        return self.cache.output("sightings", self.key, self._track)

    @property
    def _table_key(self) -> str:
        return digest(source(__name__, *_SEEING), stamp(self._setup), stamp(self._measures))

    def _calibrated(self) -> Table:
        """By way of a table file, whose pictures and numbers are rounded."""
        return parse_table(self._table_cache.output("table", self._table_key, self._calibrate), self._setup)

    def _calibrate(self) -> bytes:
        with Footage([self._setup]) as footage:
            return table_content(learn_table(footage, measures_from(self.measures())).table)

    def _track(self) -> list[Sighting]:
        with Footage([self.video]) as footage:
            table = fitted(self._calibrated(), footage)
            from_t = match_start(
                table, footage, kicks_off=self.truth()["start"].startswith(CallKind.KICK_OFF)
            ).t
            tracker = Tracker(table)
            return [tracker.see(frame) for frame in footage.between(from_t, math.inf)]


def clips_in(folder: Path, cache: Path) -> list[Clip]:
    names = sorted(path.name.split(".")[0] for path in folder.glob("*.truth.json"))
    return [Clip(folder / f"{name}.mp4", cache) for name in names if name != "setup"]


def measures_from(given: Log) -> Measures:
    ball = parse_ball(str(given["ball"])) if "ball" in given else None
    posts = parse_posts(given["posts"]) if "posts" in given else None
    sizes = given["length"], given["width"], given["camera-height"], given.get("base")
    return Measures(Game(given["game"]), *sizes, ball, posts)
