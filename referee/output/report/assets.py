"""The styles and scripts that go inside every report, and the policy that lets only them run.

A page on a disk may not import files, so the scripts are put end to end, unchanged, in one module. The
helpers that it shares with the referee's own pages come first, and so they may import nothing. All the files
share one scope: `make check` lints the whole for names that are undefined, unused or declared twice.
"""

import hashlib
from base64 import b64encode
from importlib.resources import files
from importlib.resources.abc import Traversable

_SHARED = files("referee") / "static" / "shared"
_OWN = files("referee") / "output" / "report"
_SHARED_STYLES = ("common",)
_STYLES = ("base", "result", "pitch", "replay", "calls", "statistics", "served")
_SHARED_SCRIPTS = ("dom", "api", "time")
_SCRIPTS = ("match", "clip", "film", "plan", "replay", "calls", "served")
"""Each uses only those before it."""


def _joined(folder: Traversable, names: tuple[str, ...], suffix: str) -> str:
    return "".join((folder / f"{name}{suffix}").read_text(encoding="utf-8") + "\n" for name in names)


def source_hash(source: str) -> str:
    """What allows this inline script or style in a Content-Security-Policy."""
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


STYLE = _joined(_SHARED, _SHARED_STYLES, ".css") + _joined(_OWN / "styles", _STYLES, ".css")
SCRIPT = _joined(_SHARED, _SHARED_SCRIPTS, ".js") + _joined(_OWN / "scripts", _SCRIPTS, ".js")
FIRST_SCRIPT = 'document.documentElement.classList.add("scripted");'
"""It runs before anything is drawn, so that the page does not jump when the rest does."""

POLICY = (
    f"default-src 'none'; script-src {source_hash(FIRST_SCRIPT)} {source_hash(SCRIPT)}; "
    f"style-src {source_hash(STYLE)}; img-src 'self' data:; media-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
"""The Content-Security-Policy for the served page."""
