"""Colour histograms: how often each tone occurs on one part of a piece, under any light.

The set-up picture shows a piece in one light. Shade, gloss and blur are added to its colours by sampling.
"""

from typing import Any, cast

import numpy as np
from scipy.ndimage import gaussian_filter

from referee.compiled import Bytes3, Ints2, compiled, inlined
from referee.vision.camera.plan import Floats
from referee.vision.detection.background import NEUTRAL, Background

_BIN_LEVELS = 4
_BINS = 256 // _BIN_LEVELS
COLOURS = _BINS**3
_SMOOTHING_BINS, _SMOOTHING_SIGMAS = (2.0, 1.2, 1.2), 3
_SMOOTHING_REACH = round(_SMOOTHING_SIGMAS * max(_SMOOTHING_BINS))
_SAMPLES = 30_000
_RAREST_SHARE = 0.04
"""The colours that make up this last share of a zone count as half belonging to it."""
_SHADES = (0.45, 1.25)
"""From under a hand to directly under the lamp, against the set-up picture."""
_GLOSS_LEVELS = (-150, 190)
"""The white that plastic adds where it mirrors the lamp, less what it added in the set-up picture."""
_USUAL_GLOSS = 120
_USUAL_LOSS, _MOST_LOSS = 0.7, 0.9
"""Of a colour's darkest channel, which is all that can have been gloss."""
_GLOSSY_OVER_RARE = 2.5
"""A usual glossy colour is taken to be this much commoner than the rarest that were seen, so it belongs."""
_WHITE_BALANCE = 0.12
"""How far each channel's light strays from what the cloth's colour says of it."""
_GAMMA = 2.2
_THINNEST_STREAK = 0.25
"""A piece smeared over four times its width."""


@inlined
def bin_of(level: Any, whiteness: Any, hue: Any) -> Any:
    """The histogram bin of a tone."""
    return np.uint32((level // _BIN_LEVELS * _BINS + whiteness // _BIN_LEVELS) * _BINS + hue // _BIN_LEVELS)


@compiled
def colour_bins(tones: Bytes3) -> Ints2:
    flat, bins = tones.reshape(-1), np.empty(tones.size // 3, np.int32)
    for n in range(len(bins)):
        bins[n] = bin_of(flat[3 * n], flat[3 * n + 1], flat[3 * n + 2])
    return bins.reshape(tones.shape[:2])


def density_of(
    tones: Floats, background: Background, dice: np.random.Generator, *, flat: bool
) -> tuple[Floats, float]:
    """The share of a zone that has each colour, and how small that is for its rarest colours.

    Only what is `flat` is washed by gloss. A ball has the same small highlight wherever it lies.
    """
    samples = dice.choice(tones, _SAMPLES)
    density, rare = _histogram(samples, dice, _RAREST_SHARE)
    glossy, usual = _histogram(_relit(samples, background, dice, flat), dice, 0.5)
    return density + _GLOSSY_OVER_RARE * rare / usual * glossy, rare


def streak_density(tones: Floats, background: Background, dice: np.random.Generator) -> tuple[Floats, float]:
    """`density_of` for a piece in motion, whose colours are averages of a few of its own and the cloth's."""
    mixed = (dice.choice(tones, (_SAMPLES, 4)) * dice.dirichlet(np.ones(4), _SAMPLES)[..., None]).sum(1)
    cover = dice.uniform(_THINNEST_STREAK, 1, (_SAMPLES, 1))
    return _histogram(cover * mixed + (1 - cover) * [background.level, 0, 0], dice, _RAREST_SHARE)


def other_finishes(tones: Floats, background: Background) -> list[Floats]:
    """Those few tones as they would all be with more gloss, and with none."""
    light = _as_light(tones, background)
    return [
        _as_tones(light + more, background) for more in (_USUAL_GLOSS**_GAMMA, -_USUAL_LOSS * light.min())
    ]


def _relit(tones: Floats, background: Background, dice: np.random.Generator, flat: bool) -> Floats:
    light, gloss = _as_light(tones, background), dice.uniform(*_GLOSS_LEVELS, (len(tones), 1)) * flat
    light += np.maximum(np.sign(gloss) * np.abs(gloss) ** _GAMMA, -_MOST_LOSS * light.min(1, keepdims=True))
    return _as_tones(light * np.exp(_WHITE_BALANCE * dice.standard_normal(light.shape)), background)


def _as_light(tones: Floats, background: Background) -> Floats:
    """Red, green and blue without gamma, in which gloss simply adds."""
    return cast(Floats, np.maximum(tones @ np.linalg.inv(background.from_rgb[:, :3]).T, 0) ** _GAMMA)


def _as_tones(light: Floats, background: Background) -> Floats:
    return cast(Floats, np.minimum(light ** (1 / _GAMMA), 255) @ background.from_rgb[:, :3].T)


def _histogram(samples: Floats, dice: np.random.Generator, share: float) -> tuple[Floats, float]:
    """The samples' histogram under any shade, and the density below which that share of them lie."""
    shaded = samples * dice.uniform(*_SHADES, (len(samples), 1)) + NEUTRAL
    bins = colour_bins(np.clip(shaded, 0, 255).astype(np.uint8)[None]).ravel()
    shares = np.bincount(bins, minlength=COLOURS).astype(np.float32).reshape((_BINS,) * 3) / len(bins)
    # Most of the cube is empty, and is left so.
    around = tuple(
        slice(max(each.min() - _SMOOTHING_REACH, 0), each.max() + _SMOOTHING_REACH + 1)
        for each in np.unravel_index(bins, shares.shape)
    )
    shares[around] = gaussian_filter(shares[around], _SMOOTHING_BINS, truncate=_SMOOTHING_SIGMAS)
    density = cast(Floats, shares.ravel())
    return density, float(np.quantile(density[bins], share))
