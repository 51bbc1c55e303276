"""An inspection in words, the same on the terminal as under the picture."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from referee.app.debug.inspection import NEAR_S, Inspection, Weighed
from referee.events import (
    AtPosts,
    Crossing,
    Doubt,
    Event,
    Placed,
    Settled,
    Struck,
    Tick,
    Touch,
    ViewBack,
    ViewLost,
)
from referee.events.causes import CauseKind
from referee.events.stories import Story
from referee.output.wording import clock
from referee.table import Axis
from referee.table.sighting import Motion


class TextRow(NamedTuple):
    """A line of text. One with no `figure` is a heading."""

    words: str
    figure: str = ""
    """A probability or a time."""


def summary(inspection: Inspection) -> str:
    sighting = inspection.moment.sighting
    counts = Counter(seen.motion for seen in sighting.pieces.values())
    tracks = ", ".join(f"{counts[motion]} {motion}" for motion in Motion if counts[motion]) or "none"
    blind = f" No view: {sighting.blind.replace('_', ' ')}." if sighting.blind else ""
    when = f"{clock(sighting.t)} ({sighting.t:.2f} s)"
    return f"At {when}.{blind} Tracks: {tracks}. Detections: {len(inspection.detections)}."


def explanations(inspection: Inspection) -> list[TextRow]:
    rows = []
    for flick in inspection.flicks:
        last, closest = flick.last, flick.closest
        heading = "{}, {:.2f} to {:.2f} s".format(last.weighing.best.piece.name, *last.span_s)
        rows += [TextRow(f"{heading}, as last weighed at {last.t:.2f} s"), *_ranked(last)]
        if closest:
            rows += [TextRow(f"The same at its most doubtful, at {closest.t:.2f} s"), *_ranked(closest)]
    return rows or [TextRow(f"Nothing was seen to move within {NEAR_S:g} s, so nothing was weighed.")]


def events_told(inspection: Inspection) -> list[TextRow]:
    rows = [TextRow(_event(event), f"{event.t:.2f}") for event in inspection.events]
    return [TextRow("Events told" if rows else "No events were told."), *rows]


def _ranked(weighed: Weighed) -> Iterator[TextRow]:
    return (TextRow(_stories(stories), f"{chance:.0%}") for stories, chance in weighed.weighing.stories)


def _stories(stories: Sequence[Story]) -> str:
    return "; and ".join(map(_story, stories)) or "nothing happened"


def _story(story: Story) -> str:
    name = story.piece.name
    if story.kind is CauseKind.NOTHING:
        return f"{name} was jogged, or only seemed to move"
    if story.kind is not CauseKind.FLICKED:
        return f"{name} was {story.kind}"
    touches = ", ".join(f"{each.mover.name} hits {each.other.name}" for each in story.contacts)
    return f"{name} was flicked: {touches or 'no touch'}"


def _event(event: Event) -> str:
    match event:
        case Struck():
            return f"flick {event.flick}: {event.piece.name} struck"
        case Touch():
            return f"flick {event.flick}: {event.mover.name} touches {event.other.name}"
        case Crossing():
            line = "a touchline" if event.axis is Axis.Y else "an end line"
            return f"flick {event.flick}: ball over {line} by {event.margin_mm.value:.1f} mm"
        case AtPosts():
            return f"flick {event.flick}: ball at the posts, {event.above_mm.value:+.0f} mm from the bar"
        case Settled():
            return f"flick {event.flick}: settled{'' if event.seen else ', partly unseen'}"
        case Placed():
            return f"{event.piece.name} placed"
        case Doubt():
            otherwise = "; ".join(map(_event, event.runner_up)) or "nothing"
            return f"doubt: {event.probability:.0%} for the next {event.best}, or else {otherwise}"
        case _:
            return _view(event)


def _view(event: ViewLost | ViewBack | Tick) -> str:
    return f"view lost: {event.cause.replace('_', ' ')}" if isinstance(event, ViewLost) else "view back"
