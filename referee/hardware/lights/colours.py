"""Colours for the strip, and sharing one fixed amount of light among them."""

from collections.abc import Sequence

Colour = tuple[int, int, int]
"""Red, green and blue, each from 0 to 255."""

OFF: Colour = (0, 0, 0)
WHITE: Colour = (255, 255, 255)
AMBER: Colour = (255, 110, 0)

LEVELS_PER_LED = 24
"""The strip's whole output, as a mean of red plus green plus blue: 3% of full white, or about 2 mA an LED.
The sparsest pattern can still give that much, so none is dimmer in all than another."""
BLACK_LEVEL = 50
"""A kit with no channel above this has no hue to speak of."""
GAMMA = 2.2
"""A picture's levels are not linear in light, and an LED's are. Left alone, a red kit would show as pink."""


def vivid(kit: Colour) -> Colour:
    """A kit's colour as light. Black cannot be shone, so it shows as white."""
    if (peak := max(kit)) <= BLACK_LEVEL:
        return WHITE
    red, green, blue = (round(255 * (max(level, 0) / peak) ** GAMMA) for level in kit)
    return red, green, blue


def levelled(pixels: Sequence[Colour], brightness: float) -> list[Colour]:
    """The same light in all, whatever is lit, so that a change of pattern does not change the room's."""
    lit = sum(pixel != OFF for pixel in pixels)
    share = brightness * LEVELS_PER_LED * len(pixels) / max(lit, 1)
    return [OFF if pixel == OFF else _at(pixel, share) for pixel in pixels]


def _at(colour: Colour, total: float) -> Colour:
    red, green, blue = (min(round(level * total / sum(colour)), 255) for level in colour)
    return red, green, blue
