"""What `referee rules` shows, as headings, paragraphs and rows, and finding the page for what is typed."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from itertools import groupby

from referee.errors import InputError
from referee.rulebook import facts
from referee.rulebook.clauses import Clause, all_clauses, input_groups, input_meanings, level_meanings
from referee.rulebook.facts import listed
from referee.rules import Choices, InputKind, Level, rule_set
from referee.rules.options import OPTIONS, RUGBIES, SETTINGS, Option, Setting
from referee.rules.rule_sets import RULE_SETS

KNOWN = {
    "seen": "The referee calls it from what the camera shows.",
    "told": "You tell the referee, with an input or by your choice of rules.",
    "asked": "The camera cannot be sure, so the referee asks: on evidence, or on appeal.",
}
_GIVING_INPUTS = "For a recording, inputs go in the file that `referee review --inputs` reads."

_OTHER_NAMES = {
    "union": "rugby-union",
    "league": "rugby-league",
    "sevens": "rugby-sevens",
    "tournament": "fistf",
    "house-rules": "options",
}
_OUR_WORDS = {"goalkeeper": "keeper", "goalie": "keeper", "soccer": "football"}
_SHORTEST_WORD = 3


@dataclass(frozen=True, slots=True)
class Block:
    """One part of a page: any of a heading, a paragraph and rows."""

    heading: str = ""
    text: str = ""
    rows: Sequence[Sequence[str]] = ()
    """Only the last column may be long."""


Page = list[Block]


def overview() -> Page:
    offered = [(where, ", ".join(each.name for each in these)) for where, these in _offered().items()]
    return [
        *rule_sets(RULE_SETS),
        _levels(),
        Block("Options", rows=offered),
        Block("Settings, for a club's file", rows=[(", ".join(SETTINGS),)]),
        Block(
            text="For more, add a topic: any name above, a clause such as F40, a word such as offside, "
            "a club's .toml file, or one of `options`, `settings`, `levels` and `inputs`."
        ),
    ]


def rule_sets(names: Iterable[str]) -> Page:
    return [Block("Rule sets", rows=[(name, RULE_SETS[name].about) for name in names])]


def levels() -> Page:
    return [_levels(), Block(text="Options and appeals are heard at every level.")]


def options() -> Page:
    return [Block(f"Options for {where}", rows=_option_rows(these)) for where, these in _offered().items()]


def settings() -> Page:
    rows = [(each.name, _about_setting(each)) for each in SETTINGS.values()]
    return [Block("Settings, for a club's file", rows=rows)]


def inputs() -> Page:
    groups = [Block(heading, rows=list(group.items())) for heading, group in input_groups().items()]
    return [*groups, Block(text=_GIVING_INPUTS)]


def of_rule_set(name: str) -> Page:
    rules = RULE_SETS[name]
    # House rules are listed too, after the rest, since an option may turn them on.
    sections = groupby(facts.clauses_of(name), lambda clause: clause.section)
    return [
        Block(name, rules.about),
        Block(rows=list(facts.of_a_match(rules).items())),
        Block("Options", rows=_option_rows(facts.options_of(name))),
        *(Block(section, rows=_clause_rows(clauses)) for section, clauses in sections),
        Block("How the referee knows", rows=list(KNOWN.items())),
    ]


def of_clause(clause: Clause) -> Page:
    return [
        Block(f"{clause.id}  {clause.title}", clause.rule),
        Block(rows=clause.remarks),
        Block(text=facts.standing(clause, KNOWN[clause.known])),
    ]


def of_option(option: Option) -> Page:
    sentences = [option.about, f"For {facts.where(option.offered_in)}.", *facts.conditions(option)]
    rows = [("With a command", f"--with {option.name}"), ("In a club's file", f'with = ["{option.name}"]')]
    return [
        Block(f"The option {option.name}", " ".join(sentences)),
        Block(rows=rows),
        *of_clause(all_clauses()[option.clause]),
    ]


def of_setting(setting: Setting) -> Page:
    return [Block(f"The setting {setting.name}", _about_setting(setting)), *_naming(setting.name)]


def of_level(level: Level) -> Page:
    added = [clause for clause in all_clauses().values() if clause.level is level]
    page = levels()
    if level is not Level.FRIENDLY:
        page.append(Block(f"Clauses that the {level} level adds", rows=_clause_rows(added)))
    return page


def of_input(kind: InputKind) -> Page:
    return [
        Block(f"The input {kind}", input_meanings()[kind]),
        Block(text=_GIVING_INPUTS),
        *_naming(kind),
    ]


def of_choices(title: str, choices: Choices) -> Page:
    rules = rule_set(choices.rules, choices.options, choices.level, choices.settings)
    rows = [
        ("Rules", choices.rules),
        *facts.of_a_match(rules).items(),
        ("Level", f"{choices.level.capitalize()}. {_all_that_is_called(choices.level)}"),
    ]
    page = [Block(title, rows=rows)]
    if choices.options:
        page.append(Block("Options", rows=_option_rows(OPTIONS[name] for name in choices.options)))
    if choices.settings:
        numbers = [(f"{name} = {value:g}", SETTINGS[name].about) for name, value in choices.settings.items()]
        page.append(Block("Settings", rows=numbers))
    return page


def list_of(heading: str, clauses: Sequence[Clause]) -> Page:
    return [Block(heading, rows=_clause_rows(clauses))] if clauses else []


def look_up(topic: str) -> Page:
    """The page for a topic. Letter case, and what is between the words, do not matter."""
    words = re.findall(r"[^\W_]+", topic.lower())
    joined = "".join(words)
    if numbered := re.fullmatch(r"([fsrh])0*([0-9]{1,4})", joined):
        return of_clause(_clause(numbered[1].upper(), numbered[2]))
    joined = _OUR_WORDS.get(joined, joined)
    # `extra-time` is an option and `extra_time` an input, so one topic may name two things.
    named = [name for name in _named_pages() if _letters(name) == joined]
    page = [block for name in named for block in _named_pages()[name]()]
    if not named or any(name in OPTIONS or name in set(InputKind) for name in named):
        page += _mentions(joined, " ".join(words), page)
    if not page:
        raise InputError(_unknown(topic, "-".join(words)))
    return page


def _offered() -> dict[str, list[Option]]:
    """The options, under the rule sets that offer them."""
    offered: dict[str, list[Option]] = {}
    for each in OPTIONS.values():
        offered.setdefault(facts.where(each.offered_in), []).append(each)
    return offered


def _naming(name: str) -> Page:
    return list_of("Its clauses", [clause for clause in all_clauses().values() if name in clause.names])


def _levels() -> Block:
    usual = {Choices().level: " The default."}
    return Block("Levels", rows=[(level, level_meanings()[level] + usual.get(level, "")) for level in Level])


def _all_that_is_called(level: Level) -> str:
    gentlest_first = list(Level)
    return " ".join(level_meanings()[each] for each in gentlest_first[: gentlest_first.index(level) + 1])


def _about_setting(setting: Setting) -> str:
    needs = f" Needs `{setting.needs}`." if setting.needs else ""
    return f"{setting.about} From {facts.span(setting)}.{needs}"


def _option_rows(these: Iterable[Option]) -> list[tuple[str, ...]]:
    return [(option.name, option.clause, option.about) for option in these]


def _clause_rows(clauses: Iterable[Clause]) -> list[tuple[str, ...]]:
    return [(f"{clause.id:3}", f"{clause.known:5}", clause.title) for clause in clauses]


def _named_pages() -> dict[str, Callable[[], Page]]:
    named: dict[str, Callable[[], Page]] = {
        "rugby": partial(rule_sets, RUGBIES),
        "options": options,
        "settings": settings,
        "levels": levels,
        "inputs": inputs,
        **{name: partial(of_rule_set, name) for name in RULE_SETS},
        **{name: partial(of_option, option) for name, option in OPTIONS.items()},
        **{name: partial(of_setting, setting) for name, setting in SETTINGS.items()},
        **{level.value: partial(of_level, level) for level in Level},
        **{kind.value: partial(of_input, kind) for kind in InputKind},
    }
    return named | {other: named[name] for other, name in _OTHER_NAMES.items()}


def _clause(letter: str, number: str) -> Clause:
    if clause := all_clauses().get(letter + number):
        return clause
    ids = [id_ for id_ in all_clauses() if id_.startswith(letter)]
    raise InputError(f"There is no clause {letter}{number}. Those run from {ids[0]} to {ids[-1]}.")


def _mentions(letters: str, shown: str, so_far: Page) -> Page:
    """The clauses that mention a word, those with it in their titles first. None is shown twice."""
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
        *(of_clause(about[0]) if the_one else list_of(f"Clauses about '{shown}'", about)),
        *list_of(f"{also} that mention '{shown}'", others),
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
