"""Every hard feature as a named switch. The defaults are the plain 'off' values."""

from dataclasses import asdict, dataclass, fields
from typing import Any


@dataclass(frozen=True)
class Play:
    """Switches that change what happens, and so need a new take."""

    pace: str = "kitchen"  # or "club"
    bases: str = "flat"  # or "classic": round-bottomed, so they wobble
    close_control: bool = False  # mostly nudges of 10-100 mm; off, the ball goes 70 mm or more
    chips: bool = False  # the rim meets the ball below its equator and lifts it; off, it meets it squarely
    toppling: bool = False  # figures fall over and are stood up by hand
    tidying: bool = False  # figures that run well off the pitch are put back on the line during play
    keeper_moves: bool = False
    small_keeper: bool = False  # on a 13 mm base; off, on one as wide as the others
    bare_edge: bool = False  # no fence, so pieces fall off the table
    # These two are football's, and are in no preset, so that a seed's play stays as it is.
    early_blocks: bool = False  # the defender blocks while the ball is still rolling, when he has time
    curl: bool = False  # some longer flicks swerve on their way


@dataclass(frozen=True)
class Look:
    """Switches that change only the picture, so that one take can be filmed in many ways."""

    camera: str = "pi"  # or "phone"
    light: str = "even"  # or "lamp", "window"
    kits: str = "plain"  # or "real" (rim, disc, number), "shared_rim" (only discs and shirts differ)
    odd_keeper: bool = False  # base and jersey in colours of his own
    patterned_ball: bool = False
    printed_cloth: bool = False  # mown stripes, a centre logo, branding, lint and a fold
    faint_lines: bool = False
    adverts: bool = False
    gloss: bool = False
    hands_above: bool = False  # upright over the figure; off, low and behind it
    hovering: bool = False  # long lining up, feints, and waiting over the table
    # Hands come in before the last flick stops, and do not make way. It is worse than life, so in no preset.
    crowding: bool = False
    resting_hands: bool = False  # the other hand on the table's edge
    sleeves: bool = False  # sleeves, a watch and any skin tone
    heads: bool = False  # heads and shoulders lean in
    sway: bool = False
    auto_exposure: bool = False  # and white balance


_LIFE = (
    "close_control chips toppling tidying keeper_moves small_keeper kits=real odd_keeper patterned_ball "
    "gloss hands_above hovering resting_hands sleeves heads"
)
_PHONE = "camera=phone sway auto_exposure"
PRESETS = {
    "control": "",
    "kitchen": f"{_LIFE} bases=classic bare_edge light=lamp {_PHONE}",
    "club": f"{_LIFE} pace=club printed_cloth adverts light=lamp",
    "window": f"{_LIFE} bases=classic printed_cloth faint_lines adverts kits=shared_rim "
    f"light=window {_PHONE}",
}
CHOICES = {
    "pace": ("kitchen", "club"),
    "bases": ("flat", "classic"),
    "camera": ("pi", "phone"),
    "light": ("even", "lamp", "window"),
    "kits": ("plain", "real", "shared_rim"),
}
_PLAY, _LOOK = ({field.name for field in fields(group)} for group in (Play, Look))


def parse(words: list[str]) -> tuple[Play, Look]:
    """Apply presets, `name`, `name=off` and `name=value`, from left to right."""
    chosen: dict[str, Any] = {}
    for word in " ".join(PRESETS.get(given, given) for given in words).split():
        name, _, value = word.partition("=")
        if name not in _PLAY | _LOOK or value not in CHOICES.get(name, ("", "on", "off")):
            raise ValueError(f"unknown switch or value: {word}")
        chosen[name] = value if name in CHOICES else value != "off"
    return Play(**{name: chosen[name] for name in _PLAY & set(chosen)}), Look(
        **{name: chosen[name] for name in _LOOK & set(chosen)}
    )


def nearest_preset(play: Play) -> str:
    """A take keeps only the switches of its play. This is the preset that has most of them."""
    return max(PRESETS, key=lambda name: len(asdict(parse([name])[0]).items() & asdict(play).items()))
