"""`referee demo`: the real commands, run on bundled clips."""

from dataclasses import dataclass
from pathlib import Path

from referee.app.overwriting import check_table_may_go
from referee.app.review import Request, check_folder
from referee.calibration.measures import Measures
from referee.cli.calibrate import run_calibrate
from referee.cli.review import run_review
from referee.cli.terminal import say
from referee.files import sample_footage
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


def run_demo(out: Path, force: bool) -> None:
    tables = [out / f"{scene.measures.game}.table" for scene in SCENES]
    requests = [_request(scene, table, force) for scene, table in zip(SCENES, tables, strict=True)]
    for table, request in zip(tables, requests, strict=True):
        check_folder(request)
        if not force:
            check_table_may_go(table)
    say("Refereeing two clips of simulated footage, from nothing but the video and a tape measure.")
    for scene, table, request in zip(SCENES, tables, requests, strict=True):
        say()
        say((scene.title, "bold"))
        run_calibrate(sample_footage() / scene.folder / "setup.mp4", scene.measures, None, table, force)
        run_review(request)


def _request(scene: DemoClip, table: Path, force: bool) -> Request:
    """The review of a scene, into a folder beside its table file."""
    clips, flags = sample_footage() / scene.folder, RuleFlags(start=scene.start)
    inputs = clips / scene.inputs if scene.inputs else None
    return Request((clips / scene.video,), table.with_suffix(""), table, flags, inputs, force=force)
