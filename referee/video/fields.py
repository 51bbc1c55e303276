"""Interlaced video, whose odd and even rows were taken at different times."""

from collections import deque
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, groupby

import av
from av.filter import Graph

Timed = tuple[av.VideoFrame, float]


def deinterlaced(pictures: Iterable[Timed], interval_s: float) -> Iterator[Timed]:
    """A whole picture for each field, at the field's own time. Other pictures pass as they are.

    Woven together, two fields show a moving piece twice, in stripes. FFmpeg's bwdif keeps both fields' rows
    wherever nothing moves, so resting pieces and the lines lose no detail.
    """
    for layout, run in groupby(pictures, lambda timed: _woven_layout(timed[0])):
        yield from _fields(run, interval_s) if layout else run  # noqa: B031 (only one branch reads it)


def _woven_layout(picture: av.VideoFrame) -> tuple[int, int, str] | None:
    return (picture.width, picture.height, picture.format.name) if picture.interlaced_frame else None


def _fields(run: Iterator[Timed], interval_s: float) -> Iterator[Timed]:
    first = next(run)
    graph, times = _graph(first[0]), deque[float]()
    for picture, t in chain([first], run):
        times += (t, t + interval_s / 2)
        graph.vpush(picture)
        yield from ((field, times.popleft()) for field in _ready(graph))
    graph.vpush(None)
    yield from ((field, times.popleft()) for field in _ready(graph))


def _graph(like: av.VideoFrame) -> Graph:
    graph = Graph()
    source = graph.add_buffer(
        width=like.width, height=like.height, format=like.format, time_base=like.time_base or Fraction(1)
    )
    # Files are often wrong about which field came first, so idet tells it from the motion.
    steps = graph.add("idet"), graph.add("bwdif", "mode=send_field")
    graph.link_nodes(source, *steps, graph.add("buffersink")).configure()
    return graph


def _ready(graph: Graph) -> Iterator[av.VideoFrame]:
    try:
        while True:
            yield graph.vpull()
    except (av.BlockingIOError, av.EOFError):
        return
