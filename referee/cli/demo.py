"""`referee demo`: the real commands, run on bundled clips."""

from dataclasses import dataclass
from pathlib import Path

from referee.app.review import Request
from referee.calibration.measures import Measures
from referee.cli.calibrate import run_calibrate
from referee.cli.review import run_review
from referee.cli.terminal import say
from referee.rulebook.choosing import RuleFlags
from referee.table import Game, Outline


@dataclass(frozen=True, slots=True)
class DemoClip:
    """What a player would have typed for a clip. pyproject.toml puts these files in the wheel."""

    title: str
    folder: str
    measures: Measures
    video: str
    start: str
    inputs: str | None = None


SCENES = (
    DemoClip(
        "Football: 43 seconds of play, with hands in the way",
        "football-club",
        Measures(Game.FOOTBALL, 1140, 740, 1244, 21, Outline.circle(22)),
        "passage.mp4",
        "kick_off:home",
    ),
    DemoClip(
        "Rugby: is the pass gathered within two inches?",
        "rugby-pi",
        Measures(Game.RUGBY, 1220, 790, 1310, 18, Outline(22, 14), (85, 60)),
        "knock_on.mp4",
        "play:home",
        "knock_on.inputs.jsonl",
    ),
)


def run_demo(out: Path) -> None:
    say("Refereeing two clips of simulated footage, from nothing but the video and a tape measure.")
    for scene in SCENES:
        say()
        say((scene.title, "bold"))
        clips, game = footage() / scene.folder, scene.measures.game
        table = out / f"{game}.table"
        run_calibrate(clips / "setup.mp4", scene.measures, None, table)
        inputs = clips / scene.inputs if scene.inputs else None
        run_review(Request((clips / scene.video,), out / game, table, RuleFlags(start=scene.start), inputs))


def footage() -> Path:
    """Inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).parents[1]
    bundled = package / "sample_footage"
    return bundled if bundled.is_dir() else package.parent / "sample_footage"
