"""The printable two-inch check card.

`python -m referee.calibration.card_sheet > calibration/check-card.svg` writes the copy in the repository.
"""

import sys

from referee.table import TWO_INCHES_MM

CARD_MM = 90.0
DOT_MM = 18.0
"""Four black dots stand on the corners of a two-inch square. Blur moves an edge, but not a dot's centre."""
RULER_MM = 150
_PAGE_MM = (190, 250)
"""Fits inside a printer's margins on both A4 and US Letter."""
_CARDS_MM = [(x, y) for y in (50, 144) for x in (48, 142)]
_RULER_AT_MM = (20, 205)


def sheet_svg() -> str:
    """Four cards and a ruler, true to size. One unit is a millimetre."""
    width, height = _PAGE_MM
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="3.5" text-anchor="middle">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        *(part for x, y in _CARDS_MM for part in _card(x, y)),
        *_ruler(*_RULER_AT_MM),
        _text(
            width / 2, 228, f"Print at 100%, not fitted to the page. The ruler must measure {RULER_MM} mm."
        ),
        _text(width / 2, 234, "Cut out the cards, lay them flat on the pitch and take a picture. Then run:"),
        _text(width / 2, 240, "referee check PICTURE --table TABLE"),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"


def _card(x: float, y: float) -> list[str]:
    sides = (-TWO_INCHES_MM / 2, TWO_INCHES_MM / 2)
    return [
        f'<rect x="{x - CARD_MM / 2:g}" y="{y - CARD_MM / 2:g}" width="{CARD_MM:g}" height="{CARD_MM:g}" '
        'fill="none" stroke="grey" stroke-width="0.2"/>',
        *(f'<circle cx="{x + dx:g}" cy="{y + dy:g}" r="{DOT_MM / 2:g}"/>' for dx in sides for dy in sides),
        _text(x, y - 1, f"2 inches ({TWO_INCHES_MM:g} mm)"),
        _text(x, y + 4, "from centre to centre"),
    ]


def _ruler(x: float, y: float) -> list[str]:
    ticks = "".join(
        f"M{x + mm:g} {y:g}v{2 + (mm % 5 == 0) + 2 * (mm % 10 == 0)}" for mm in range(RULER_MM + 1)
    )
    return [
        f'<path d="M{x:g} {y:g}h{RULER_MM}{ticks}" stroke="black" stroke-width="0.15" fill="none"/>',
        *(_text(x + mm, y + 9, str(mm)) for mm in range(0, RULER_MM + 1, 10)),
    ]


def _text(x: float, y: float, words: str) -> str:
    return f'<text x="{x:g}" y="{y:g}">{words}</text>'


if __name__ == "__main__":
    sys.stdout.write(sheet_svg())
