"""The book itself, read from the TOML files beside this one."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from referee.rules import Level

_PARTS = ("football", "tournament", "rugby", "house")


@dataclass(frozen=True, slots=True, kw_only=True)
class Clause:
    """One numbered rule, such as F40."""

    id: str
    section: str
    title: str
    known: str
    """How the referee knows: "seen", "told" or "asked"."""
    rule: str
    note: str
    """What this referee does about it. Inputs, options and settings are named in backquotes."""
    reading: str = ""
    """What we chose where the rules are silent or unclear."""
    source: str = ""
    """For a tournament clause that is not from the 2016 edition."""
    level: Level = Level.FRIENDLY
    """The gentlest at which the referee raises it unprompted. The note names any part that differs."""
    only: Sequence[str] = ()
    """The rule sets that have it, if not all of its game's."""
    replaces: Sequence[str] = ()
    """The boxed game's clauses on the same matter."""

    @property
    def remarks(self) -> list[tuple[str, str]]:
        """What is shown under the rule, as labels and their texts."""
        remarks = (("Our reading", self.reading), ("The referee", self.note), ("Source", self.source))
        return [(label, text) for label, text in remarks if text]

    @property
    def names(self) -> list[str]:
        """The inputs, options and settings that the note names."""
        return re.findall(r"`([^`]+)`", self.note)


@cache
def all_clauses() -> Mapping[str, Clause]:
    """Every clause by id, in the order of the book."""
    return {
        id_: Clause(
            id=id_, section=section["name"], **{**entry, "level": Level(entry.get("level", "friendly"))}
        )
        for part in _PARTS
        for section in _read(part)["section"]
        for id_, entry in section.items()
        if id_ != "name"
    }


def level_meanings() -> Mapping[str, str]:
    meanings: dict[str, str] = _read("terms")["levels"]
    return meanings


def input_groups() -> Mapping[str, Mapping[str, str]]:
    """What each input does, under headings."""
    groups: dict[str, dict[str, str]] = _read("terms")["inputs"]
    return groups


def input_meanings() -> Mapping[str, str]:
    return {name: meaning for group in input_groups().values() for name, meaning in group.items()}


@cache
def _read(part: str) -> dict[str, Any]:
    return tomllib.loads(files("referee.rulebook").joinpath(f"{part}.toml").read_text(encoding="utf-8"))
