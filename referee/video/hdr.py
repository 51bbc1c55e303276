"""HDR video as an ordinary camera would have shown it, after ITU-R BT.2100 and BT.2408.

The sums are done once, for a table of colours. A frame then costs a look-up for each block of four pixels.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from functools import cache
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.video.frame import Encoding, Frame, Plane

Floats = NDArray[np.float32]

SHOWN_AS = Encoding(0.2126, 0.0722)
"""BT.709, in limited range."""

_BT2020 = 0.2627, 0.0593
_TO_BT709 = np.array([[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]])
"""From BT.2020's primaries, in linear light."""
_WHITE_NITS, _HLG_PEAK_NITS, _PQ_PEAK_NITS = 203.0, 1000.0, 10_000.0
"""White paper, and the brightest that each kind can show."""
_HLG_GAMMA, _SDR_GAMMA = 1.2, 2.4
_KNEE = 0.9
"""Above this share of white, highlights are squeezed, so that paint in a lamp's glare keeps its edges."""
_LUMA_BINS = 64
_COLOUR_STEP = 2
"""10-bit levels to each of a table's 256. Real surfaces use only the middle half of HDR's range of colour."""
_NEUTRAL, _NEUTRAL_10_BIT = 128, 512


class Transfer(IntEnum):
    """The kinds of HDR, numbered as FFmpeg's AVColorTransferCharacteristic."""

    PQ = 16
    HLG = 18

    @classmethod
    def tagged(cls, tag: int) -> Transfer | None:
        return next((transfer for transfer in cls if transfer == tag), None)


def tone_mapped(
    t: float, planes: Sequence[NDArray[np.uint16]], transfer: Transfer, full_range: bool
) -> Frame:
    """An ordinary frame, from the 10-bit Y, U and V of an HDR picture."""
    greys, colours = _tables(transfer, full_range)
    deep_y, *deep_colour = planes
    y = cv2.convertScaleAbs(deep_y, alpha=1 / 4)
    offset = _NEUTRAL - _NEUTRAL_10_BIT / _COLOUR_STEP
    u, v = (cv2.addWeighted(p, 1 / _COLOUR_STEP, p, 0, offset, dtype=cv2.CV_8U) for p in deep_colour)
    bins = cv2.resize(y, u.shape[::-1], interpolation=cv2.INTER_AREA) // (256 // _LUMA_BINS)
    # Four bytes side by side are the index, and four more are the answer.
    index = cv2.merge([v, u, bins, np.zeros_like(v)]).view("<u4")
    lift, u, v, _ = cv2.split(colours.take(index).view(np.uint8))
    y = cv2.addWeighted(cv2.LUT(y, greys), 1, cv2.resize(lift, y.shape[::-1]), 1, -_NEUTRAL)
    return Frame(t, cast(Plane, y), cast(Plane, u), cast(Plane, v), SHOWN_AS)


@cache
def _tables(transfer: Transfer, full_range: bool) -> tuple[Plane, NDArray[np.uint32]]:
    """The Y of each grey. Then for each colour: how far its Y is from that grey's, its U and its V."""

    def shown(yuv: NDArray[np.float64]) -> Floats:
        signal = cv2.transform(yuv.astype(np.float32), Encoding(*_BT2020, full_range).to_rgb() / 255)
        light = _nits(cast(Floats, signal.clip(0, 1)), transfer) / _WHITE_NITS
        rgb = cv2.transform(light, _TO_BT709).clip(0, None) ** (1 / _SDR_GAMMA)
        rgb = np.minimum(rgb, _KNEE) + (1 - _KNEE) * np.tanh((rgb - _KNEE).clip(0, None) / (1 - _KNEE))
        return cast(Floats, cv2.transform(255 * rgb, SHOWN_AS.from_rgb()))

    levels = np.arange(256.0)
    greys = shown(np.dstack([levels, *[np.full(256, _NEUTRAL)] * 2]))[0, :, 0]
    u, v = np.meshgrid(*[_NEUTRAL + (levels - _NEUTRAL) * _COLOUR_STEP / 4] * 2, indexing="ij")
    colours = np.zeros((_LUMA_BINS, 256, 256, 4), np.uint8)
    for layer, y in zip(colours, levels.reshape(_LUMA_BINS, -1).mean(1), strict=True):
        yuv = shown(np.dstack([np.full_like(u, y), u, v]))
        yuv[..., 0] += _NEUTRAL - yuv[_NEUTRAL, _NEUTRAL, 0]
        layer[..., :3] = yuv.round().clip(0, 255)
    return greys.round().astype(np.uint8), colours.view(np.uint32).ravel()


def _nits(signal: Floats, transfer: Transfer) -> Floats:
    """The light of each primary on a reference screen. The numbers are the standard's own."""
    if transfer is Transfer.PQ:
        root = signal ** (1 / 78.84375)
        share = (root - 0.8359375).clip(0, None) / (18.8515625 - 18.6875 * root)
        return cast(Floats, _PQ_PEAK_NITS * share ** (1 / 0.1593017578125))
    scene = np.where(
        signal < 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    )
    red, blue = _BT2020
    luminance = scene @ np.array([red, 1 - red - blue, blue], np.float32)
    return cast(Floats, _HLG_PEAK_NITS * luminance[..., None] ** (_HLG_GAMMA - 1) * scene)
