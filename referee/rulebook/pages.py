"""What `referee rules` shows, as headings, paragraphs and rows that are yet to be fitted to a screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from referee.rulebook import facts
from referee.rulebook.clauses import Clause, all_clauses, input_groups, input_meanings, level_meanings
from referee.rules import Choices, InputKind, Level, RuleSet, rule_set
from referee.rules.options import OPTIONS, SETTINGS, Option, Setting
from referee.rules.rule_sets import RULE_SETS

KNOWN = {
    "seen": "The referee calls it from what the camera shows.",
    "told": "You tell the referee, with an input or by your choice of rules.",
    "asked": "The camera cannot be sure, so the referee asks: on evidence, or on appeal.",
}
_GIVING_INPUTS = "For a recording, inputs go in the file that `referee review --inputs` reads."


@dataclass(frozen=True, slots=True)
class Block:
    heading: str = ""
    text: str = ""
    rows: Sequence[Sequence[str]] = ()
    """Only the last column may be long."""


Page = list[Block]


def overview() -> Page:
    offered: dict[str, list[str]] = {}
    for option in OPTIONS.values():
        offered.setdefault(facts.where(option.offered_in), []).append(option.name)
    return [
        *rule_sets(RULE_SETS),
        _levels(),
        Block("Options", rows=[(where, ", ".join(names)) for where, names in offered.items()]),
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
    offered: dict[str, list[Option]] = {}
    for each in OPTIONS.values():
        offered.setdefault(facts.where(each.offered_in), []).append(each)
    return [Block(f"Options for {where}", rows=_option_rows(these)) for where, these in offered.items()]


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
        Block(rows=_match_rows(rules)),
        Block("Options", rows=_option_rows(facts.options_of(name))),
        *(Block(section, rows=_clause_rows(clauses, name == "fistf")) for section, clauses in sections),
        Block("How the referee knows", rows=list(KNOWN.items())),
    ]


def of_clause(clause: Clause) -> Page:
    rows = [
        ("Our reading", clause.reading),
        ("The referee", clause.note),
        ("Source", clause.source),
    ]
    return [
        Block(f"{clause.id}  {clause.title}", clause.rule),
        Block(rows=[row for row in rows if row[1]]),
        Block(text=facts.standing(clause)),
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
        *_match_rows(rules),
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


def _match_rows(rules: RuleSet) -> list[tuple[str, str]]:
    return [
        ("A side", facts.side(rules)),
        ("Halves", facts.periods(rules.timing.halves)),
        ("A draw", facts.after_a_draw(rules)),
        ("Points", facts.points(rules)),
    ]


def _option_rows(these: Iterable[Option]) -> list[tuple[str, ...]]:
    return [(option.name, option.clause, option.about) for option in these]


def _clause_rows(clauses: Iterable[Clause], tournament: bool = False) -> list[tuple[str, ...]]:
    rows: list[tuple[str, ...]] = []
    for clause in clauses:
        fate = facts.in_tournaments(clause) if tournament else ""
        rows.append((f"{clause.id:3}", f"{clause.known:5}", clause.title + (f" ({fate})" if fate else "")))
    return rows
