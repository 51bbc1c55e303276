"""Sample footage saved again as other cameras and programs would save it, and the calls that it then gets."""

import json
import math
import struct
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from referee.calibration.footage import fitted, match_start
from referee.match.pipeline import run_match
from referee.match.player_input import read_inputs
from referee.match.umpire import Umpire
from referee.rules import begin, rule_set
from referee.table.file import load_table
from referee.video.footage import Footage
from referee.video.frame import Encoding, Frame
from referee.video.recording import Recording
from referee.video.timing import ReadOptions
from tests.samples import table_file

BT709, BT2020 = Encoding(0.2126, 0.0722), Encoding(0.2627, 0.0593)
TIME_S, SPOT_MM = 0.06, 3.0
"""Two frames, and two pixels."""
GAP_MM = 1.0
QUICKLY = {
    "libx264": {"preset": "ultrafast", "crf": "16"},
    "libx265": {
        "preset": "ultrafast",
        "crf": "16",
        "x265-params": "log-level=none:pools=none:frame-threads=1",
    },
    "mjpeg": {"qmin": "2", "qmax": "2"},
    "mpeg4": {"qmin": "2", "qmax": "2"},
}
_TICK_S = Fraction(1, 90_000)


@cache
def table_of(folder):
    return load_table(table_file(folder.name))


def frames_of(path, from_t=0.0, to_t=math.inf):
    with Recording(path) as recording:
        for frame in recording:
            if frame.t > to_t:
                return
            if frame.t >= from_t:
                yield frame


@dataclass(frozen=True)
class Clip:
    path: Path
    from_t: float = 0.0
    to_t: float = math.inf

    def frames(self):
        return iter(_decoded(self))

    @property
    def table(self):
        return table_of(self.path.parent)

    @property
    def rate_hz(self):
        with Recording(self.path) as recording:
            return round(1 / recording.interval_s)

    def calls(self, *paths, table=None, start=None, **reading):
        """Of files that were made from this clip, as `referee review` would judge them."""
        start = start or self._truth["start"]
        with Footage(paths, ReadOptions(**reading)) as footage:
            table = fitted(table or self.table, footage)
            from_t = match_start(table, footage, kicks_off=start.startswith("kick_off")).t
            return self.judge(footage.between(from_t, math.inf), table, start)

    def judge(self, frames, table, start=None):
        said = self.path.with_suffix(".inputs.jsonl")
        rules = rule_set(self._truth["rules"], self._truth["with"])
        state = begin(rules, table.pitch, start or self._truth["start"])
        calls = []
        heard = SimpleNamespace(announce=lambda decision: calls.append(decision.call))
        run_match(frames, table, Umpire(state, read_inputs(said) if said.exists() else ()), [heard])
        return calls

    @property
    def _truth(self):
        return json.loads(self.path.with_suffix(".truth.json").read_text())


@lru_cache(maxsize=2)
def _decoded(clip):
    return list(retimed(frames_of(clip.path, clip.from_t, clip.to_t), lambda t: t - clip.from_t))


@cache
def clean_calls(clip):
    return clip.judge(clip.frames(), clip.table)


def verdicts(calls):
    return [(call.kind, call.team, call.sure, call.rule) for call in calls]


def assert_same(calls, clean, later_s=0.0):
    assert clean
    assert verdicts(calls) == verdicts(clean)
    for call, wanted in zip(calls, clean, strict=True):
        assert call.t - later_s == pytest.approx(wanted.t, abs=TIME_S)
        assert wanted.at is None or math.dist(call.at, wanted.at) < SPOT_MM
        assert wanted.gap_mm is None or call.gap_mm == pytest.approx(wanted.gap_mm, abs=GAP_MM)


def save(path, frames, rate_hz, codec="libx264", pixels="yuv420p", options=None, muxing=None, tags=None):
    """Plane for plane, each frame at its own time. `options` are the encoder's, and `muxing` the file's."""
    with av.open(f"file:{path}", "w", container_options=muxing or {}) as container:
        container.metadata.update(tags or {})
        stream = container.add_stream(codec, Fraction(rate_hz), QUICKLY[codec] | (options or {}))
        # AVI and bare streams count in frames.
        tick_s = _TICK_S if path.suffix in (".mp4", ".mov", ".mkv", ".ts") else 1 / Fraction(rate_hz)
        encoder = stream.codec_context
        encoder.pix_fmt, encoder.time_base, encoder.thread_count = pixels, tick_s, 1
        for frame in frames:
            if not encoder.is_open:
                encoder.width, encoder.height = frame.size_px
            picture = av.VideoFrame(*frame.size_px, pixels)
            for plane, values in zip(picture.planes, (frame.y, frame.u, frame.v), strict=True):
                strides = plane.line_size, values.itemsize
                np.ndarray(values.shape, values.dtype, memoryview(plane), strides=strides)[:] = values
            picture.pts, picture.time_base = round(frame.t / tick_s), tick_s
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    return path


def tag_rotation(path, quarters):
    """Have a player turn an MP4's pictures clockwise."""
    cos, sin = (round(part(quarters * math.pi / 2)) << 16 for part in (math.cos, math.sin))
    content = bytearray(path.read_bytes())
    struct.pack_into(">5i", content, content.rindex(b"tkhd") + 44, cos, sin, 0, -sin, cos)
    path.write_bytes(content)
    return path


def each_plane(frames, change):
    return (replace(f, y=change(f.y, 1), u=change(f.u, 2), v=change(f.v, 2)) for f in frames)


def turned(frames, quarters):
    """Clockwise."""
    how = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}[quarters % 4]
    return each_plane(frames, lambda plane, _: cv2.rotate(plane, how))


def scaled(frames, width, height):
    def change(plane, coarseness):
        how = cv2.INTER_AREA if width // coarseness < plane.shape[1] else cv2.INTER_CUBIC
        return cv2.resize(plane, (width // coarseness, height // coarseness), interpolation=how)

    return each_plane(frames, change)


def padded(frames, columns, rows):
    """What a wider view would give, with so much more on each side."""

    def change(plane, coarseness):
        sides = (side // coarseness for side in (rows, rows, columns, columns))
        return cv2.copyMakeBorder(plane, *sides, cv2.BORDER_REPLICATE)

    return each_plane(frames, change)


def deepened(frames):
    """The same levels, in 10 bits."""
    return each_plane(frames, lambda plane, _: plane.astype(np.uint16) * 4)


def interlaced(frames):
    """At half the rate, with every other row from the frame after."""
    for first, second in zip(*[iter(frames)] * 2, strict=False):
        woven = first.copy()
        woven.y[1::2], woven.u[1::2], woven.v[1::2] = second.y[1::2], second.u[1::2], second.v[1::2]
        yield woven


def retimed(frames, when):
    return (replace(frame, t=when(frame.t)) for frame in frames)


def recoded(frames, encoding):
    """The same colours in other numbers."""
    for frame in frames:
        mix = encoding.from_rgb() @ np.vstack([frame.encoding.to_rgb(), [0, 0, 0, 1]])
        full = [frame.y, *(cv2.resize(plane, frame.size_px) for plane in (frame.u, frame.v))]
        u, v = cv2.split(cv2.transform(cv2.merge([frame.u, frame.v]), mix[1:, 1:]))
        yield Frame(frame.t, cv2.transform(cv2.merge(full), mix[:1]), u, v, encoding)


def hdr_levels(rgb, transfer):
    """10-bit Y, U and V for SDR colours, by BT.2408: white is 203 nits, in BT.2020's primaries."""
    to_bt2020 = [[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.0880, 0.8956]]
    nits = 203 * (np.asarray(rgb) / 255) ** 2.4 @ np.transpose(to_bt2020) + 1e-6
    if transfer == "smpte2084":
        power = (nits / 10_000) ** (2610 / 16384)
        signal = ((3424 + 2413 * 32 * power) / (4096 + 2392 * 32 * power)) ** (2523 / 32)
    else:
        shown = nits / 1000
        scene = shown * (shown @ [0.2627, 0.6780, 0.0593])[..., None] ** (-0.2 / 1.2)
        curve = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), curve)
    matrix = BT2020.from_rgb()
    return (4 * (255 * signal @ matrix[:, :3].T + matrix[:, 3])).round().astype(np.uint16)


def in_hdr(frames, transfer):
    """Each pixel is converted, but each colour is worked out only once."""
    known = np.zeros((1 << 24, 3), np.uint16)
    for frame in frames:
        colours = cv2.cvtColor(frame.rgb(), cv2.COLOR_RGB2RGBA).view("<u4")[..., 0] & 0xFFFFFF
        new = np.unique(colours[known[:, 0][colours] == 0])
        known[new] = hdr_levels(new[:, None].view(np.uint8)[:, :3], transfer)
        y, *colour = cv2.split(known.take(colours, axis=0))
        yield Frame(
            frame.t, y, *(cv2.resize(p, frame.u.shape[::-1], interpolation=cv2.INTER_AREA) for p in colour)
        )


def hdr_tags(transfer):
    return {"color_trc": transfer, "color_primaries": "bt2020", "colorspace": "bt2020nc", "color_range": "tv"}


def quickened(frames, rate_hz, blended=True):
    """As a faster camera would have filmed it, near enough: the frames between are mixed, or repeated."""
    count, earlier = 0, None
    for later in frames:
        while earlier and (t := count / rate_hz) < later.t:
            share = blended * (t - earlier.t) / (later.t - earlier.t)
            planes = (
                cv2.addWeighted(getattr(earlier, p), 1 - share, getattr(later, p), share, 0) for p in "yuv"
            )
            yield Frame(t, *planes)
            count += 1
        earlier = later
