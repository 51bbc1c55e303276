"""What the table card says, held to the rule book and the controls."""

import pytest

from referee.app.crib.contents import CORRECTIONS, crib_for, short_readings, wordings
from referee.hardware.controls import KEYS, Press, meaning
from referee.rulebook import all_clauses
from referee.rulebook.facts import clauses_of
from referee.rules import InputKind, Level, rule_set
from referee.rules.options import OPTIONS, RUGBIES, SETTINGS
from referee.rules.rule_sets import RULE_SETS
from referee.table import Team
from tests.hardware.controls.test_meanings import SITUATIONS, asked
from tests.rules.notation import football, rugby


def lines(part, *choices, **more):
    return {line.clause: line.words for line in getattr(crib_for(rule_set(*choices, **more)), part)}


@pytest.mark.parametrize("group", wordings()["readings"])
def test_a_short_reading_is_of_a_clause_that_its_rules_have_and_that_has_a_reading(group):
    names = RUGBIES if group == "rugby" else (group,)
    with_readings = {clause.id for name in names for clause in clauses_of(name) if clause.reading}
    assert set(wordings()["readings"][group]) - with_readings == set()


def test_the_wordings_name_only_real_options_settings_and_inputs():
    assert {name for reading in short_readings().values() for name in reading.unless} <= set(OPTIONS)
    numbered = {(option, entry["setting"]) for option, entry in wordings()["numbered"].items()}
    assert {(each.needs, each.name) for each in SETTINGS.values() if each.needs} <= numbered
    assert all(option in OPTIONS and setting in SETTINGS for option, setting in numbered)
    assert set(wordings()["controls"]) <= set(InputKind)
    assert all(kind in all_clauses()[id_].names for id_, kind in wordings()["needed"].items())


@pytest.mark.parametrize("name", RULE_SETS)
def test_a_card_has_every_declaration_and_reading_of_its_own_rules_and_no_others(name):
    rules = rule_set(name, level=Level.STRICT)
    crib, own = crib_for(rules), [each for each in clauses_of(name) if not each.id.startswith("H")]
    assert [each.kind for each in crib.declarations] == list(rules.told)
    wanted = {each.id for each in own if each.reading}
    assert sorted(line.clause for line in crib.readings) == sorted(wanted)


def test_the_buttons_and_keys_on_the_card_do_what_it_says():
    cribs = [crib_for(rules) for rules in RULE_SETS.values()]
    controls = {each.kind: each for crib in cribs for each in (*crib.declarations, *crib.corrections)}
    doubted = rugby().flick("h9", "ball", "ball>a4?")
    matches = [football(), doubted, *(staged() for staged in dict.fromkeys(each[0] for each in SITUATIONS))]
    presses = {}
    for match in matches:
        for press in KEYS.values():
            kind = getattr(meaning(press, match.state, asked(match)), "kind", None)
            presses.setdefault(kind, set()).add((press.button, press.held))
    assert set(CORRECTIONS) < set(controls)
    for kind, control in controls.items():
        assert presses.get(kind, {(None, False)}) == {(control.button, control.held)}, kind
        on_keys = [Press(team, control.button, control.held) for team in Team if control.button]
        assert [KEYS[key] for key in control.keys] == on_keys


def test_a_reading_goes_with_the_level_or_option_that_does_away_with_it():
    assert {"F40", "F43", "F8"} <= set(lines("readings", "football"))
    assert {"F40", "F43", "F8"} & set(lines("readings", "football", level=Level.FRIENDLY)) == {"F8"}
    assert "F43" not in lines("readings", "football", ["strict-offside"])
    assert {"R14", "R62"} <= set(lines("readings", "rugby-union"))
    assert not {"R14", "R62"} & set(lines("readings", "rugby-union", ["no-knock-ons", "1978-points"]))


def test_a_clubs_number_takes_the_place_of_ours():
    assert "150 mm" in lines("options", "rugby-union", ["short-blocks"])["H4"]
    crib = repr(crib_for(rule_set("rugby-union", ["short-blocks"], settings={"longest_block_mm": 200})))
    assert ("200 mm" in crib, "150 mm" in crib) == (True, False)


def test_an_option_cites_the_rule_sets_own_clause():
    assert list(lines("options", "fistf", ["extra-time"])) == ["S1"]


def test_it_owns_up_to_the_declarations_that_the_chosen_rules_do_ask_for():
    assert lines("needed", "football") == {}
    assert lines("needed", "rugby-league", ["declared-kicks"]) == {"R26": "Hand off", "H7": "Kicking"}
