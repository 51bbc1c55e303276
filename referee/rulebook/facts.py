"""Facts for the book that are worked out from the rule sets and options, so that it need not say them."""

from collections.abc import Iterable

from referee.rulebook.clauses import Clause, all_clauses
from referee.rules import Level, RuleSet
from referee.rules.engine.clock import Period, TieBreak
from referee.rules.options import OPTIONS, RUGBIES, Option, Setting
from referee.rules.rule_sets import RULE_SETS
from referee.table import Game

_PLAYED_IN = {"F": ("football",), "S": ("fistf",), "R": RUGBIES}


def listed(words: Iterable[str], joint: str = "and") -> str:
    *others, last = words
    return f"{', '.join(others)} {joint} {last}" if others else last


def named(names: Iterable[str], joint: str = "and") -> str:
    return listed((f"`{name}`" for name in names), joint)


def where(rule_sets: Iterable[str]) -> str:
    names = tuple(rule_sets)
    return "all rugby" if names == RUGBIES else listed(names)


def rule_sets_with(clause: Clause) -> tuple[str, ...]:
    """The rule sets that have a clause. A house rule is wherever its option is offered."""
    return tuple(clause.only) or _PLAYED_IN.get(clause.id[0]) or options_for(clause)[0].offered_in


def clauses_of(name: str) -> list[Clause]:
    return [clause for clause in all_clauses().values() if name in rule_sets_with(clause)]


def options_for(clause: Clause) -> list[Option]:
    return [option for option in OPTIONS.values() if option.clause == clause.id]


def options_of(name: str) -> list[Option]:
    return [option for option in OPTIONS.values() if name in option.offered_in]


def appeals() -> list[str]:
    """The clauses that can be appealed to in any rule set."""
    return [id_ for id_ in all_clauses() if any(id_ in rules.appeals for rules in RULE_SETS.values())]


def in_tournaments(clause: Clause) -> str:
    """What takes the place of a boxed-game clause in `fistf`, such as "S16". Empty for any other clause."""
    return next((other.id for other in all_clauses().values() if clause.id in other.replaces), "")


def standing(clause: Clause, known: str = "") -> str:
    """How the referee knows of a clause, in a word unless `known` says it, and when it is in force."""
    sentences = [known or f"{clause.known.capitalize()}."]
    if clause.level is not Level.FRIENDLY:
        called = f"Called {'at' if clause.level is Level.STRICT else 'from'} the {clause.level} level"
        sentences.append(f"{called}, and on appeal at any." if clause.id in appeals() else f"{called}.")
    if clause.id.startswith("H"):
        # Any other option of the clause is a variation, which the note explains.
        option = options_for(clause)[0]
        sentences += [f"Turned on by `{option.name}`.", *conditions(option)]
    if (rule_sets := rule_sets_with(clause)) not in _PLAYED_IN.values():
        sentences.append(f"Only in {named(rule_sets)}.")
    if clause.replaces:
        sentences.append(f"In `fistf`, in place of {listed(clause.replaces)}.")
    elif clause.id.startswith("S"):
        sentences.append("Only in `fistf`.")
    if instead := in_tournaments(clause):
        sentences.append(f"In `fistf` it is replaced by {instead}.")
    return " ".join(sentences)


def conditions(option: Option) -> list[str]:
    """What it needs, and what it cannot be played with, whichever of the two says so."""
    rivals = [
        other.name
        for other in OPTIONS.values()
        if other.name in option.excludes or option.name in other.excludes
    ]
    needs = [f"Needs {named(option.needs, 'or')}."] if option.needs else []
    return needs + ([f"Not with {named(rivals, 'or')}."] if rivals else [])


def span(setting: Setting) -> str:
    return f"{setting.least:g} to {setting.most:g}"


def of_a_match(rules: RuleSet) -> dict[str, str]:
    """A rule set's sides, times and points, by label."""
    points = ", ".join(f"{kind.replace('_', ' ')} {worth}" for kind, worth in rules.points.items())
    return {
        "A side": f"{rules.figures} and a keeper" if rules.game is Game.FOOTBALL else str(rules.figures),
        "Halves": _periods(rules.timing.halves),
        "A draw": _after_a_draw(rules),
        "Points": points.capitalize(),
    }


def _periods(these: tuple[Period, ...]) -> str:
    """Such as "2 x 10 min, with 2 min between"."""
    length = f"{these[0].length_s / 60:g} min"
    rest = "" if these[-1].break_s is None else f", with {these[-1].break_s / 60:g} min between"
    return f"{len(these)} x {length}{rest}" if len(these) > 1 else length


def _after_a_draw(rules: RuleSet) -> str:
    if not rules.timing.extra_time:
        return "It stands"
    extra = f"extra time of {_periods(rules.timing.extra_time)}"
    if rules.timing.is_sudden_death or rules.timing.tie_break is TieBreak.GOLDEN_GOAL:
        extra += ", won by the first goal,"
    start = f"If you ask, {extra}" if rules.timing.tie_break is TieBreak.NONE else extra.capitalize()
    return f"{start} and a shoot-out"
