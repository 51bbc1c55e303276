"""Events in a few words each, so that a test can give the whole story of an incident."""

from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from referee.events import AtPosts, Crossing, Event, Placed, Settled, Struck, Touch, ViewBack, ViewLost
from referee.table.geometry import Axis
from referee.table.pieces import Piece

Kind = TypeVar("Kind", bound=Event)


def story(events: Iterable[Event], names: Mapping[Piece, str] | None = None) -> list[str]:
    """Without the ticks. A question mark means that the event was in doubt."""
    told = (_told(event, lambda piece: (names or {}).get(piece, piece.name)) for event in events)
    return [words for words in told if words]


def _told(event: Event, name: Callable[[Piece], str]) -> str | None:
    match event:
        case Struck():
            return f"struck {name(event.piece)}"
        case Touch():
            return f"{name(event.mover)}>{name(event.other)}" + "?" * (not event.sure)
        case Crossing():
            line = "touchline" if event.axis is Axis.Y else "end line"
            return f"over {line}" + "?" * (not event.margin_mm.sure)
        case AtPosts():
            return "at posts"
        case Settled():
            return "settled" + "?" * (not event.seen)
        case Placed():
            return f"placed {name(event.piece)}"
        case ViewLost():
            return f"lost {event.cause}"
        case ViewBack():
            return "back"
    return None


def only(kind: type[Kind], events: Iterable[Event]) -> Kind:
    (event,) = (event for event in events if isinstance(event, kind))
    return event
