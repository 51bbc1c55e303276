"""The styles and scripts that go inside every page, and the policy that lets only them run."""

import hashlib
import re
from base64 import b64encode
from importlib.resources import files

_STYLES = ("base", "result", "pitch", "replay", "calls", "statistics", "served")
_SCRIPTS = (
    *("dom", "match", "filters", "clip", "film", "plan", "now", "replay", "calls"),
    *("api", "dialogs", "place", "corrections", "judge", "dispute"),
)
"""Each comes after those that it imports."""


def _joined(folder: str, names: tuple[str, ...], suffix: str) -> str:
    sources = (files("referee.output.report") / folder / f"{name}{suffix}" for name in names)
    return "\n".join(source.read_text(encoding="utf-8") for source in sources)


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


STYLE = _joined("styles", _STYLES, ".css")
SCRIPT = re.sub(r"^import .*\n|^export ", "", _joined("scripts", _SCRIPTS, ".js"), flags=re.MULTILINE)
"""A page on a disk may not import modules, so they are made into one. No two may declare the same name."""
FIRST_SCRIPT = 'document.documentElement.classList.add("scripted");'
"""It runs before anything is drawn, so that the page does not jump when the rest does."""

POLICY = (
    f"default-src 'none'; script-src {_hash(FIRST_SCRIPT)} {_hash(SCRIPT)}; style-src {_hash(STYLE)}; "
    "img-src 'self' data:; media-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
"""The Content-Security-Policy for the served page."""
