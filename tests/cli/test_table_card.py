"""`referee rules --card`."""

from pathlib import Path

import pytest

from referee.store.layout import REPORT_SIGNATURE, is_report

CLUB = 'rules = "rugby-league"\nwith = ["six-tackles"]\nlevel = "friendly"\nhalf_minutes = 12\n'


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("club.toml").write_text(CLUB)


def card():
    return Path("card.html").read_text("utf-8")


def test_a_card_follows_a_clubs_file_and_the_flags_and_replaces_an_earlier_card(referee):
    assert referee("rules", "Rugby", "League", "--card", "card.html").status == 0
    assert "2 x 20 min" in card()
    assert referee("rules", "club.toml", "--card", "card.html").status == 0
    assert all(words in card() for words in ("2 x 12 min", "Try 4", "Friendly level", "sixth time"))
    referee("rules", "club.toml", "--with", "1978-points", "--level", "strict", "--card", "card.html")
    assert all(words in card() for words in ("2 x 12 min", "Try 3", "Strict level", "sixth time"))
    assert not is_report(Path("card.html"))


@pytest.mark.parametrize("precious", ["My notes", REPORT_SIGNATURE])
def test_a_file_of_another_kind_is_replaced_only_by_force(referee, precious):
    Path("card.html").write_text(precious)
    ran = referee("rules", "football", "--card", "card.html")
    assert (ran.status, "give --force" in ran.err, card()) == (2, True, precious)
    assert referee("rules", "football", "--card", "card.html", "--force").status == 0
    assert "Lawful play never needs a declaration" in card()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        *((f"{topic} --card card.html", "one of football, fistf") for topic in ("", "rugby", "F40", "zzz")),
        ("football --with six-tackles --card card.html", "is for rugby-league"),
        ("football --level strict", "Add --card"),
        ("football --card card.pdf", "is a web page"),
        ("football --card .", "it is a folder"),
        ("ours.toml --card card.html", "Cannot find ours.toml"),
        ("club.toml --card ./club.toml --force", "would replace the club's file"),
    ],
)
def test_a_mistake_is_named_and_writes_nothing(referee, words, cause):
    ran = referee("rules", *words.split())
    assert (ran.status, cause in ran.err) == (2, True), ran.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"club.toml": CLUB}
