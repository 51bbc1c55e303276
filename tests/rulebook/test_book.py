"""The book is written by hand, so these hold it to the code."""

import inspect
import re
from functools import partial
from pathlib import Path

import pytest

import referee.rules
from referee.rulebook import all_clauses, facts
from referee.rulebook.clauses import input_meanings, level_meanings
from referee.rulebook.pages import KNOWN
from referee.rules import InputKind, Level, rule_set
from referee.rules.options import OPTIONS, SETTINGS
from referee.rules.rule_sets import RULE_SETS

CLAUSES = all_clauses()
CITED = re.compile(r"\b[FSRH][0-9]{1,2}\b")


def naming(name):
    return {clause.id for clause in CLAUSES.values() if name in clause.names}


def judges(name, level):
    for benches in rule_set(name, level=level).judges.values():
        for bench in vars(benches).values():
            yield from (judge.func if isinstance(judge, partial) else judge for judge in bench)


def first_heard_at(level):
    """The judges that the next gentler level does without."""
    gentler = list(Level)[list(Level).index(level) - 1]
    return {judge for name in RULE_SETS for judge in set(judges(name, level)) - set(judges(name, gentler))}


def test_every_clause_is_there_in_order():
    counts = {"F": 55, "S": 49, "R": 62, "H": 19}
    assert tuple(all_clauses()) == tuple(
        f"{letter}{n + 1}" for letter, count in counts.items() for n in range(count)
    )


def test_every_clause_is_written_out():
    for clause in CLAUSES.values():
        assert clause.known in KNOWN, clause.id
        assert 0 < len(clause.title) <= 42, clause.id
        assert clause.rule.endswith((".", '."')), clause.id
        assert clause.note.endswith("."), clause.id


def test_every_clause_that_the_code_cites_exists():
    sources = Path(referee.rules.__file__).parent.rglob("*.py")
    cited = {id_ for source in sources for id_ in CITED.findall(source.read_text(encoding="utf-8"))}
    assert len(cited) > 100
    assert cited <= set(CLAUSES)


def test_everything_that_the_book_names_exists():
    for clause in CLAUSES.values():
        cited = CITED.findall(f"{clause.rule} {clause.reading} {clause.note}")
        assert {*cited, *clause.replaces} <= set(CLAUSES), clause.id
        assert set(clause.names) <= {*InputKind, *OPTIONS, *SETTINGS}, clause.id
        assert set(clause.only) <= set(RULE_SETS), clause.id


def test_every_input_and_level_is_explained():
    assert set(input_meanings()) == set(InputKind)
    assert list(level_meanings()) == list(Level)


@pytest.mark.parametrize("name", RULE_SETS)
def test_a_rule_set_takes_the_declarations_and_appeals_that_its_clauses_name(name):
    rules, clauses = RULE_SETS[name], [each for each in facts.clauses_of(name) if each.id[0] != "H"]
    declarations = {kind for each in RULE_SETS.values() for kind in each.told}
    assert {each for clause in clauses for each in clause.names} & declarations == set(rules.told)
    assert {clause.id for clause in clauses if "appeal" in clause.names} == set(rules.appeals)


def test_every_house_rule_has_an_option():
    house_rules = {id_ for id_ in CLAUSES if id_.startswith("H")}
    assert house_rules <= {option.clause for option in OPTIONS.values()}


@pytest.mark.parametrize("name", OPTIONS)
def test_an_option_is_named_by_its_clause(name):
    clause = CLAUSES[OPTIONS[name].clause]
    assert f"`{name}`" in clause.note + facts.standing(clause)


@pytest.mark.parametrize("name", SETTINGS)
def test_a_setting_is_named_by_a_clause(name):
    assert naming(name)


def test_a_told_clause_says_what_to_tell():
    told = [clause for clause in CLAUSES.values() if clause.known == "told"]
    assert [clause.id for clause in told if not clause.names] == []


@pytest.mark.parametrize("level", [Level.STANDARD, Level.STRICT])
def test_a_clause_that_a_gentler_level_lets_go_says_so(level):
    """A judge's docstring opens with its clauses. At least one of them must own up to the level."""
    cited = [CITED.findall((judge.__doc__ or "").partition(":")[0]) for judge in first_heard_at(level)]
    assert sum(map(bool, cited)) > 5
    for ids in filter(None, cited):
        clauses = [CLAUSES[id_] for id_ in ids]
        assert any(each.level is level or f"{level} level" in each.note for each in clauses), ids


@pytest.mark.parametrize("level", [Level.STANDARD, Level.STRICT])
def test_a_clause_that_claims_a_level_has_a_judge_who_starts_there(level):
    judged_by = first_heard_at(level)
    if level is Level.STRICT:
        set_ups = [set_up for rules in RULE_SETS.values() for set_up in rules.set_ups.values()]
        judged_by |= {check for set_up in set_ups for check in set_up.checks}
    cited = {id_ for judge in judged_by for id_ in clauses_behind(judge)}
    assert [id_ for id_, clause in CLAUSES.items() if clause.level is level and id_ not in cited] == []


def clauses_behind(judge):
    """Those that a judge cites, or that the helpers which it calls by name do."""
    if isinstance(judge, partial):
        return [judge.keywords["rule"]]
    helpers = (judge.__globals__.get(name) for name in judge.__code__.co_names)
    functions = [judge, *filter(inspect.isfunction, helpers)]
    return CITED.findall("".join(map(inspect.getsource, functions)))
