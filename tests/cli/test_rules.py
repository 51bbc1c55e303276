import subprocess
import sys
from pathlib import Path

import pytest

from referee.cli.rules import run_rules
from referee.errors import InputError
from referee.rulebook import all_clauses
from referee.rulebook.pages import KNOWN
from referee.rules import InputKind, Level
from referee.rules.options import OPTIONS, SETTINGS
from referee.rules.rule_sets import RULE_SETS

ROOT = Path(__file__).parents[2]


@pytest.fixture
def lines(monkeypatch, capsys):
    def shown(topic=None, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        run_rules(topic)
        return capsys.readouterr().out.splitlines()

    return shown


@pytest.fixture
def rules(lines):
    """The page with its wrapping taken out."""
    return lambda topic=None: " ".join(" ".join(lines(topic)).split())


def test_with_no_topic_every_choice_is_listed_on_a_screen(lines, rules):
    page = rules()
    assert [name for name in (*RULE_SETS, *Level, *OPTIONS, *SETTINGS) if name not in page] == []
    assert len(lines()) <= 40


def test_tournament_rules_name_their_source_and_have_only_their_own_clauses(rules):
    page = rules("FISTF")
    assert "rules of 2016" in page
    assert "2 x 15 min" in page
    assert "F40" not in page
    assert "replaced by S16" in rules("F40")
    assert "S17 told Ticks" in page
    assert "strict-offside" not in page


def test_a_rule_set_lists_only_its_own_clauses(rules):
    league, union = rules("rugby league"), rules("union")
    assert "Try 4, conversion 2, penalty goal 2, drop goal 1" in league
    for clause, in_league in {
        "R55 seen": True,
        "H12 seen": True,
        "R58 seen": False,
        "R45 told": False,
    }.items():
        assert (clause in league, clause in union) == (in_league, not in_league)
    assert "S16" not in rules("football")


def test_every_clause_is_explained_whatever_its_case(rules):
    for id_, clause in all_clauses().items():
        page = rules(id_.lower())
        assert page.startswith(f"{id_} {clause.title} {clause.rule}")
        assert KNOWN[clause.known] in page


def test_a_clause_says_when_it_is_in_force(rules):
    assert "Called at the strict level, and on appeal at any." in rules("F39")
    assert "Turned on by 'moving-tackles'. Needs 'carrying'. Not with 'standing-tackles'." in rules("H19")


def test_every_option_input_and_setting_has_a_page(rules):
    for name, option in OPTIONS.items():
        assert option.about in rules(name)
        assert all_clauses()[option.clause].rule in rules(name)
    for kind in InputKind:
        assert f"The input {kind} " in rules(kind)
    for name, setting in SETTINGS.items():
        assert setting.about in rules(name)


def test_an_input_leads_to_its_clause(rules):
    assert "R26 told Handing off" in rules("Handing off")


def test_a_name_for_both_an_option_and_an_input_shows_both(rules):
    assert "The option golden-goal" in rules("golden goal")
    assert "The input golden_goal" in rules("golden goal")


@pytest.mark.parametrize(
    ("word", "clause"),
    [("Offside", "S16"), ("kickoff", "R5"), ("throw ins", "F24"), ("tries", "R32"), ("goalie", "F12")],
)
def test_a_word_finds_its_clauses_however_it_is_spelt(rules, word, clause):
    assert clause in rules(word).split()
    assert "R19" not in rules(word)


def test_a_word_with_one_clause_to_its_name_shows_that_clause(rules):
    assert rules("handball").startswith(rules("F39"))


def test_a_club_file_is_shown_as_it_will_be_played(rules, tmp_path):
    path = tmp_path / "[bold]Ours.TOML"
    path.write_text('rules = "rugby-union"\nwith = ["1978-points", "H11"]\nhalf_minutes = 7.5')
    page = rules(str(path))
    assert "[bold]Ours.TOML is in order" in page
    assert "A side 7 Halves 2 x 7.5 min A draw It stands Points Try 4," in page


@pytest.mark.parametrize(
    ("topic", "message"),
    [
        ("ofside", "nothing about 'ofside'. Did you mean 'offside'"),
        ("rugby-leage", "Did you mean 'rugby-league'"),
        ("f56", "no clause F56. Those run from F1 to F55"),
        ("(*", "For the topics, run: referee rules"),
        ("nowhere.toml", "Cannot find nowhere.toml"),
    ],
)
def test_an_unknown_topic_is_refused_with_the_nearest(capsys, topic, message):
    with pytest.raises(InputError) as refused:
        run_rules(topic)
    assert message in str(refused.value)
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("columns", [40, 80])
@pytest.mark.parametrize("topic", [None, "rugby-league", "S16", "options", "inputs"])
def test_pages_fit_the_terminal(lines, topic, columns):
    page = lines(topic, columns)
    assert columns - 10 < max(map(len, page)) < columns
    assert [line for line in page if line != line.rstrip() or "\x1b" in line] == []


def test_it_starts_without_the_heavy_libraries():
    script = (
        "import sys; from referee.cli.rules import run_rules; run_rules('F40');"
        "print(sorted({'numpy', 'cv2', 'av', 'scipy', 'pydantic'} & set(sys.modules)))"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=ROOT)
    assert ran.stdout.startswith("F40")
    assert ran.stdout.endswith("[]\n")
