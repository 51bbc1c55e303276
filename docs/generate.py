"""Writes the parts of the docs that come from the rule book. `make docs` runs it."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path

from referee.files import write_whole
from referee.rulebook import facts
from referee.rulebook.clauses import Clause, all_clauses, input_groups, level_meanings
from referee.rulebook.pages import KNOWN
from referee.rules import Level
from referee.rules.options import OPTIONS, SETTINGS
from referee.rules.rule_sets import RULE_SETS

_PAGES = {"football-clauses.md": "FS", "rugby-clauses.md": "RH"}
"""The letters of the clauses on each."""
_GENERATED = re.compile(r"(<!-- make docs: ([^>]+?) -->\n).*?(<!-- end -->)", re.DOTALL)


def up_to_date(docs: Path) -> dict[Path, str]:
    """Each page as it should be. What is outside the markers is written by hand, and is kept."""
    example = (docs / "club.toml").read_text(encoding="utf-8")
    parts = {**_parts(), "club file": f"```toml\n{example}```"}
    return {
        docs / name: _GENERATED.sub(
            lambda found: f"{found[1]}\n{parts[found[2]]}\n\n{found[3]}",
            (docs / name).read_text(encoding="utf-8"),
        )
        for name in ("rules.md", *_PAGES)
    }


def _parts() -> dict[str, str]:
    return {
        "rule sets": _rule_sets(),
        "levels": _levels(),
        "options": _options(),
        "settings": _settings(),
        "appeals": _appeals(),
        "known": _table(("Each clause is", "Which means"), KNOWN.items()),
        **{f"inputs, {heading.lower()}": _inputs(heading) for heading in input_groups()},
        **{f"{letter} clauses": _clauses(letter) for letter in "".join(_PAGES.values())},
    }


def _rule_sets() -> str:
    about = [(f"`{name}`", rules.about) for name, rules in RULE_SETS.items()]
    matches = [(f"`{name}`", *facts.of_a_match(rules).values()) for name, rules in RULE_SETS.items()]
    heads = ("Rule set", *facts.of_a_match(RULE_SETS["football"]))
    return f"{_table(('Rule set', 'What it is'), about)}\n\n{_table(heads, matches)}"


def _levels() -> str:
    rows = []
    for level in Level:
        added = [_link(clause.id) for clause in all_clauses().values() if clause.level is level]
        clauses = "All but those below" if level is Level.FRIENDLY else ", ".join(added)
        rows.append((f"`{level}`", level_meanings()[level], clauses))
    return _table(("Level", "What is called", "Clauses"), rows)


def _options() -> str:
    rows = [
        (
            f"`{name}`",
            _link(each.clause),
            facts.where(each.offered_in),
            " ".join((each.about, *facts.conditions(each))),
        )
        for name, each in OPTIONS.items()
    ]
    return _table(("Option", "Clause", "For", "What it does"), rows)


def _settings() -> str:
    rows = [
        (f"`{name}`", each.about, facts.span(each), f"`{each.needs}`" if each.needs else "")
        for name, each in SETTINGS.items()
    ]
    return _table(("Setting", "What it is", "Range", "Needs"), rows)


def _appeals() -> str:
    rows = [(f"`{name}`", ", ".join(map(_link, rules.appeals))) for name, rules in RULE_SETS.items()]
    return _table(("Rule set", "Appeals"), rows)


def _inputs(heading: str) -> str:
    return _table(
        (heading, "What it does"), [(f"`{name}`", does) for name, does in input_groups()[heading].items()]
    )


def _clauses(letter: str) -> str:
    clauses = (clause for clause in all_clauses().values() if clause.id.startswith(letter))
    return "\n\n".join(
        "\n\n".join((f"## {section}", *map(_clause, these)))
        for section, these in groupby(clauses, lambda clause: clause.section)
    )


def _clause(clause: Clause) -> str:
    return "\n".join(
        (
            f"### {clause.id} {clause.title}\n\n{clause.rule}\n",
            *(f"- **{label}:** {text}" for label, text in clause.remarks),
            f"- *{facts.standing(clause)}*",
        )
    )


def _link(id_: str) -> str:
    page = next(name for name, letters in _PAGES.items() if id_[0] in letters)
    anchor = re.sub(r"[^\w -]", "", f"{id_} {all_clauses()[id_].title}".lower()).replace(" ", "-")
    return f"[{id_}]({page}#{anchor})"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (heads, *rows)]
    return "\n".join((lines[0], "|---" * len(heads) + "|", *lines[1:]))


if __name__ == "__main__":
    for path, text in up_to_date(Path(__file__).parent).items():
        write_whole(path, text.encode())
