"""`referee review`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import dropwhile
from pathlib import Path

from referee.cli.terminal import progress, say, warn
from referee.match.pipeline import run_match
from referee.match.ports import Decision, Moment
from referee.match.umpire import Umpire
from referee.review.clock import clock
from referee.review.folder import CALLS, TRACKS
from referee.review.inputs import read_inputs
from referee.review.writer import writing_review
from referee.rules import begin, default_rules, in_words, rule_set
from referee.table.pieces import Team
from referee.table.table import Table
from referee.video.recording import Recording


@dataclass(frozen=True, slots=True)
class Request:
    video: Path
    out: Path
    rules: str | None = None
    options: tuple[str, ...] = ()
    start: str = "kick_off:home"
    inputs: Path | None = None
    pictures: bool = True


@dataclass(frozen=True, slots=True)
class _Commentary:
    names: Mapping[Team, str]
    move_bar: Callable[[float], None]

    def watch(self, moment: Moment) -> None:
        self.move_bar(moment.frame.t)

    def announce(self, decision: Decision) -> None:
        call = decision.call
        say(
            (f"{clock(call.t):>7}  ", "dim"),
            (in_words(call, self.names), "bold" if call.sure else "yellow"),
            (f"  ({call.rule})" if call.rule else "", "dim"),
        )


def run_review(request: Request, table: Table, from_t: float = 0.0) -> None:
    """Nothing that was seen or said before `from_t` is judged."""
    name = default_rules(table.game) if request.rules is None else request.rules
    rules = rule_set(name.lower(), [option.lower() for option in request.options])
    inputs = read_inputs(request.inputs) if request.inputs else []
    if from_t and any(said.t < from_t for said in inputs):
        warn(f"The inputs from before the line-up, at t = {from_t:.1f} s, are left out.")
        inputs = [said for said in inputs if said.t >= from_t]
    umpire = Umpire(begin(rules, table.pitch, request.start.lower()), inputs)
    names = {team: kit.colour_name for team, kit in table.kits.items()}
    with (
        Recording(request.video) as recording,
        writing_review(request.out, table, request.pictures) as writer,
        progress("Reviewing", recording.duration_s) as move_bar,
    ):
        commentary = _Commentary(names, move_bar)
        frames = dropwhile(lambda frame: frame.t < from_t, recording)
        run_match(frames, table, umpire, [writer, commentary], [writer, commentary])

    for warning in recording.warnings:
        warn(warning)
    if umpire.unheard:
        warn(f"The video ended before the inputs from t = {umpire.unheard[0].t:g} s on.")
    say(("Score: " + ", ".join(f"{names[team]} {umpire.state.score[team]}" for team in Team), "bold"))
    count = writer.call_count
    files = (
        f"{CALLS}, {TRACKS} and a picture of each" if request.pictures and count else f"{CALLS} and {TRACKS}"
    )
    say(f"{count or 'No'} call{'' if count == 1 else 's'}. Saved {files} in {request.out}")
