"""The fixed suite: which passages it has, and playing and filming each of them once."""

import itertools
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.accuracy.clips import clips_in
from benchmarks.accuracy.subject import Subject
from benchmarks.accuracy.takes import FedTake
from benchmarks.matchsim import switches
from benchmarks.matchsim.film import film
from benchmarks.matchsim.games import play
from benchmarks.matchsim.take import Take

_CAMERAS = {
    "phone": ("camera=phone", "sway", "auto_exposure"),
    "pi": ("camera=pi", "sway=off", "auto_exposure=off"),
}
_PASSAGES_TRIED = 10
"""Now and then the bots reach a position with no fair way on, and start another match on that table."""
_FIRST_UNFILMED_SEED = 1000


@dataclass(frozen=True)
class Fixture:
    """One table, and the passage that is played on it. A seed's play and pictures never change."""

    game: str
    preset: str
    camera: str
    seed: int
    seconds: float
    start: str = "kick_off"
    side: int = 7

    @property
    def kind(self) -> str:
        return f"{self.game}-{self.preset}-{self.camera}"

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.seed}"

    def filmed(self, cache: Path) -> list[Subject]:
        folder = self._place(cache, "films") / self.name
        if not folder.exists():
            take, draft = Take.load(self._played(cache)), folder.with_suffix(".draft")
            print(f"Filming {self.name}, {take.seconds:.0f} s. It is done once.", flush=True)
            shutil.rmtree(draft, ignore_errors=True)
            film(take, switches.parse([self.preset, *_CAMERAS[self.camera]])[1], draft)
            draft.rename(folder)
        return list(clips_in(folder, cache))

    def fed(self, cache: Path) -> list[Subject]:
        return [FedTake(self._played(cache), cache, _CAMERAS[self.camera], self.kind)]

    def _place(self, cache: Path, what: str) -> Path:
        return cache / what / f"{self.seconds:g}s-{self.start}-{self.side}"

    def _played(self, cache: Path) -> Path:
        path = self._place(cache, "takes") / f"{self.name}.take"
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            self._play().save(path.with_suffix(".draft"))
            path.with_suffix(".draft").rename(path)
        return path

    def _play(self) -> Take:
        happenings, _ = switches.parse([self.preset])
        for passage in range(_PASSAGES_TRIED):
            with suppress(RuntimeError):
                return play(self.game, self.seed, happenings, self.seconds, passage, self.side, self.start)
        raise RuntimeError(f"The bots could not finish any passage on {self.name}.")


SUITE = (
    Fixture("football", "kitchen", "phone", 101, 120),
    Fixture("football", "kitchen", "pi", 102, 90),
    Fixture("football", "club", "phone", 103, 120),
    Fixture("football", "club", "pi", 104, 90),
    Fixture("football", "window", "phone", 105, 120),
    Fixture("football", "window", "pi", 106, 90),
    Fixture("rugby", "kitchen", "phone", 111, 70),
    Fixture("rugby", "kitchen", "pi", 112, 50, "loose"),
    Fixture("rugby", "club", "phone", 113, 70, "play"),
    Fixture("rugby", "club", "pi", 114, 50, "play", side=15),
    Fixture("rugby", "window", "phone", 115, 70, "play"),
    Fixture("rugby", "window", "pi", 116, 50),
)
"""Ten and a half minutes of football, and about six of rugby, whose passages may end early at a drop-out."""


def unfilmed(minutes: float) -> Iterator[Fixture]:
    """The suite's kinds of table in turn, from fresh seeds, until they come to so many minutes."""
    seconds = 0.0
    for seed, fixture in enumerate(itertools.cycle(SUITE), _FIRST_UNFILMED_SEED):
        if seconds >= 60 * minutes:
            return
        seconds += fixture.seconds
        yield replace(fixture, seed=seed)
