"""The table card as one web page, which needs no other file."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from referee.app.crib.contents import crib_for
from referee.files import check_may_replace
from referee.hardware.controls.presses import HOLD_S
from referee.output.report.assets import source_hash
from referee.output.wording import titled
from referee.rules import RuleSet
from referee.store.layout import is_signed

_OWN = files("referee.app.crib")
_SIGNATURE = '<meta name="generator" content="Subbuteo referee: table card">'
_STYLE = (_OWN / "crib.css").read_text(encoding="utf-8")
_SCRIPT = 'Object.assign(document.querySelector("button"), { hidden: false, onclick: () => print() });'
"""Shows the Print button, since a phone's browser keeps its own well out of sight."""

POLICY = (
    f"default-src 'none'; script-src {source_hash(_SCRIPT)}; style-src {source_hash(_STYLE)}; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
"""The Content-Security-Policy for the served page."""


def crib_page(rules: RuleSet, club: str = "") -> str:
    """The card's HTML. `club` is the name of the file that the rules came from, if any."""
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.from_string((_OWN / "crib.html").read_text(encoding="utf-8")).render(
        crib=crib_for(rules),
        rules=rules,
        title=titled(rules.name),
        club=club,
        hold_s=HOLD_S,
        signature=_SIGNATURE,
        style=_STYLE,
        script=_SCRIPT,
    )


def check_crib_may_go(out: Path) -> None:
    """A table card may replace a table card."""
    check_may_replace(out, "a table card", lambda path: is_signed(path, _SIGNATURE))
