"""Rewords messages for a page. They are written for a terminal, and name flags that a phone does not have."""

import re
from collections.abc import Callable

_FPS, _SLOWED = "“Frames a second”", "“Times slower”"

_ON_ANY_PAGE: dict[str, str | Callable[[re.Match[str]], str]] = {
    r"Use --game (\w+)": lambda found: f"Choose “{found[1].capitalize()}”",
    r"Check --game": "Check “Football” or “Rugby”",
    r"with --(camera-height|width|base|ball)\b": lambda found: (
        f"under “{found[1].replace('-', ' ').capitalize()}”"
    ),
    r"--corners needs four different X,Y pixels, one at": "Drag one ring to",
    r"Give --corners the four pixels (where .* meet), counted .* left": r"Drag the rings to \1",
    r"Give either --fps or --slowed, not both: .*": f"Fill in either {_FPS} or {_SLOWED}, not both.",
    r"^--fps must": f"{_FPS} must",
    r"^--slowed must": f"{_SLOWED} must",
    r"with --fps\.": f"under {_FPS}.",
    r"with --slowed\.": f"under {_SLOWED}.",
    r"give --slowed 1\.": f"put 1 under {_SLOWED}.",
    r"Review the first with --record, and the second with --resume": "Send each by itself",
    r"review it again, without --no-report": "send it again with “Review a video”",
    r"Make (a table file|one) with `referee calibrate`": "Tap “Calibrate”, or “Learn it from the video”",
    r", and `referee matches open` will make the film": ", and tap “Make the film”",
    r" For something that it missed, give the time with `referee dispute save --at`\.": "",
    r" `referee matches` lists them\.": "",
    r" `referee review` leaves one as match\.db\.": "",
}
"""Each pattern, and what takes its place."""
_CORNERS = re.compile(r", or give the pixels of the (pitch's )?four corners with --corners")


def for_a_page(words: str, can_mark_corners: bool = True) -> str:
    """The message, naming buttons and fields. Corners can be marked only on the live picture."""
    for pattern, instead in _ON_ANY_PAGE.items():
        words = re.sub(pattern, instead, words)
    return _CORNERS.sub(", or tap “Mark the corners”" if can_mark_corners else "", words)
