"""Finding the page for whatever a player types."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import partial

from referee.errors import InputError
from referee.rulebook import pages
from referee.rulebook.clauses import Clause, all_clauses
from referee.rulebook.facts import listed
from referee.rulebook.pages import Page
from referee.rules import InputKind, Level
from referee.rules.options import OPTIONS, RUGBIES, SETTINGS
from referee.rules.rule_sets import RULE_SETS

_OTHER_NAMES = {
    "union": "rugby-union",
    "league": "rugby-league",
    "sevens": "rugby-sevens",
    "tournament": "fistf",
    "house-rules": "options",
}
_OUR_WORDS = {"goalkeeper": "keeper", "goalie": "keeper", "soccer": "football"}
_SHORTEST_WORD = 3


def look_up(topic: str) -> Page:
    """Letter case, and what is between the words, do not matter."""
    words = re.findall(r"[^\W_]+", topic.lower())
    joined = "".join(words)
    if numbered := re.fullmatch(r"([fsrh])0*([0-9]{1,4})", joined):
        return pages.of_clause(_clause(numbered[1].upper(), numbered[2]))
    joined = _OUR_WORDS.get(joined, joined)
    # `extra-time` is an option and `extra_time` an input, so one topic may name two things.
    named = [name for name in _named_pages() if _letters(name) == joined]
    page = [block for name in named for block in _named_pages()[name]()]
    if not named or any(name in OPTIONS or name in set(InputKind) for name in named):
        page += _mentions(joined, " ".join(words), page)
    if not page:
        raise InputError(_unknown(topic, "-".join(words)))
    return page


def _named_pages() -> dict[str, Callable[[], Page]]:
    named: dict[str, Callable[[], Page]] = {
        "rugby": partial(pages.rule_sets, RUGBIES),
        "options": pages.options,
        "settings": pages.settings,
        "levels": pages.levels,
        "inputs": pages.inputs,
        **{name: partial(pages.of_rule_set, name) for name in RULE_SETS},
        **{name: partial(pages.of_option, option) for name, option in OPTIONS.items()},
        **{name: partial(pages.of_setting, setting) for name, setting in SETTINGS.items()},
        **{level.value: partial(pages.of_level, level) for level in Level},
        **{kind.value: partial(pages.of_input, kind) for kind in InputKind},
    }
    return named | {other: named[name] for other, name in _OTHER_NAMES.items()}


def _clause(letter: str, number: str) -> Clause:
    if clause := all_clauses().get(letter + number):
        return clause
    ids = [id_ for id_ in all_clauses() if id_.startswith(letter)]
    raise InputError(f"There is no clause {letter}{number}. Those run from {ids[0]} to {ids[-1]}.")


def _mentions(letters: str, shown: str, so_far: Page) -> Page:
    """Those with it in their titles come first. A clause that is already on the page is left out."""
    if len(letters) < _SHORTEST_WORD:
        return []
    word = _pattern(letters)
    seen = {row[0].strip() for block in so_far for row in block.rows}
    seen |= {block.heading.partition(" ")[0] for block in so_far}
    clauses = [clause for clause in all_clauses().values() if clause.id not in seen]
    about = [clause for clause in clauses if word.search(clause.title)]
    others = [
        clause
        for clause in clauses
        if clause not in about and word.search(f"{clause.rule} {clause.reading} {clause.note}")
    ]
    also = "Other clauses" if about or so_far else "Clauses"
    the_one = len(about) == 1 and not so_far
    return [
        *(pages.of_clause(about[0]) if the_one else pages.list_of(f"Clauses about '{shown}'", about)),
        *pages.list_of(f"{also} that mention '{shown}'", others),
    ]


def _pattern(letters: str) -> re.Pattern[str]:
    """Finds "throw-in" for "throwins", and "tries" for "try"."""
    stem = re.sub(r"(?<=\w\w)(ies|y)$", "", letters)
    ending = "(y|ies)" if stem != letters else ""
    if not ending:
        stem = re.sub(r"(?<=\w\w[^s])s$", "", letters)
    return re.compile(r"\b" + r"[\s_-]?".join(stem) + ending, re.IGNORECASE)


def _unknown(topic: str, spelt: str) -> str:
    titles = " ".join(clause.title for clause in all_clauses().values()).lower()
    known = {*_named_pages(), *re.findall(r"[a-z][a-z-]{3,}", titles)}
    nearest = [f"'{each}'" for each in get_close_matches(spelt, sorted(known), cutoff=0.7)]
    advice = f"Did you mean {listed(nearest, 'or')}?" if nearest else "For the topics, run: referee rules"
    return f"The rules say nothing about '{topic}'. {advice}"


def _letters(name: str) -> str:
    return name.replace("-", "").replace("_", "")
