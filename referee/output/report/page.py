"""Renders a match's history as the report's HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from referee.match.history import History
from referee.match.scoresheet import LONGEST_NAME
from referee.output import wording
from referee.output.pictures.marks import is_drawn_beneath
from referee.output.report import assets, charts
from referee.output.report.diagram import markings_of, number
from referee.output.report.entries import KIND_LABELS, CallEntry, entries_of, with_pictures_inside
from referee.output.report.playback import cause_of, clip_data, match_data
from referee.output.report.result import result_of, tally
from referee.output.report.rules import cited_clauses, forms_for
from referee.output.stats import statistics
from referee.rulebook.clauses import level_meanings
from referee.rules import Trait
from referee.rules.options import OPTIONS, SETTINGS
from referee.store.layout import REPORT_SIGNATURE
from referee.store.reel import Film, Reel


@dataclass(frozen=True, slots=True)
class ServedAt:
    """The page comes from a running referee, which knows the match by this name and can correct it."""

    name: str


def report_page(history: History, reel: Reel, served: ServedAt | None = None) -> str:
    """The report in a match's folder. It shows those of the reel's files that it finds beside it."""
    return _page(history, list(entries_of(history, reel)), reel.films, served)


def single_page(folder: Path, history: History, reel: Reel) -> str:
    """The report as one file to send, with the close-ups inside it and no video."""
    return _page(history, with_pictures_inside(list(entries_of(history, reel)), folder), (), None)


def _page(
    history: History, entries: Sequence[CallEntry], films: Sequence[Film], served: ServedAt | None
) -> str:
    data = match_data(history, films)
    data["served"] = served and {"name": served.name, "revision": history.revision}
    page = _template().render(
        history=history,
        result=result_of(history),
        entries=entries,
        films=films,
        bar=charts.Bar(history.start_t, history.end_t),
        markings=markings_of(history.table.pitch),
        statistics=statistics(history),
        cited=cited_clauses(history),
        served=served,
        forms=served and forms_for(history),
        data=data,
    )
    # A name from a command line can hold bytes that are no character, and the page must still be writable.
    return page.encode(errors="replace").decode()


@cache
def _template() -> Template:
    environment = Environment(
        loader=_Unindented("referee.output.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    filters = (
        *(wording.counted, wording.duration, wording.minutes, wording.plural, wording.titled),
        *(charts.in_units, charts.shades_of, charts.thirds_of),
        *(cause_of, clip_data, is_drawn_beneath, number, tally, with_code),
    )
    environment.filters.update({each.__name__: each for each in filters})
    environment.globals.update(
        assets=assets,
        Trait=Trait,
        SIGNATURE=Markup(REPORT_SIGNATURE),
        KIND_LABELS=KIND_LABELS,
        LONGEST_NAME=LONGEST_NAME,
        LEVELS=level_meanings(),
        OPTIONS=OPTIONS,
        SETTINGS=SETTINGS,
    )
    return environment.get_template("page.html")


def with_code(words: str) -> Markup:
    """Marks up as code what is in backquotes, which is how the rule book names inputs and options."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(words))))


class _Unindented(PackageLoader):
    """Loads templates without their indentation, which would add a fifth to the size of every call."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        source, name, _ = super().get_source(environment, template)
        return re.sub(r"^ +", "", source, flags=re.MULTILINE), name, None
