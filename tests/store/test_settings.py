import json
from dataclasses import replace
from pathlib import Path

import pytest

from referee.errors import InputError
from referee.rules import Level
from referee.store.settings import Fixture, Manner, Settings, Talk, Tape, load_settings, save_settings
from referee.table.markings import Game
from referee.table.pieces import Team
from tests.app.live.rig import Evening

FORMAT_1 = Path(__file__).with_name("settings-format-1.json")
EVERYTHING = Settings(
    manner=Manner(volume=0.3, talk=Talk.CHATTY, brightness=0.0),
    tape=Tape(
        game=Game.RUGBY,
        length_mm=1220,
        width_mm=790,
        camera_height_mm=1310,
        base_mm=18,
        ball_mm=(22, 14),
        posts_mm=(85, 60),
    ),
    fixture=Fixture(
        names={Team.HOME: "Béziers", Team.AWAY: "Llanelli"},
        rules="rugby-union",
        options=("stop-in-goal",),
        level=Level.FRIENDLY,
        numbers={"half_minutes": 12},
    ),
    match="2025-03-01-1930-2",
)


def test_settings_come_back_as_they_were_saved(tmp_path):
    assert load_settings(tmp_path / "settings.json") == Settings()
    save_settings(EVERYTHING, tmp_path / "settings.json")
    assert load_settings(tmp_path / "settings.json") == EVERYTHING
    assert Tape.of(EVERYTHING.tape.measures()) == EVERYTHING.tape


def test_a_file_of_format_1_opens():
    assert load_settings(FORMAT_1) == EVERYTHING


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_edited_in_notepad_opens_and_only_names_keep_their_capitals(tmp_path, encoding):
    text = FORMAT_1.read_text(encoding="utf-8").upper().replace("\n", "\r\n\r\n")
    (tmp_path / "settings.json").write_bytes(text.replace("LLANELLI", "Llanelli").encode(encoding))
    fixture = EVERYTHING.fixture.model_copy(update={"names": {Team.HOME: "BÉZIERS", Team.AWAY: "Llanelli"}})
    assert load_settings(tmp_path / "settings.json") == EVERYTHING.model_copy(update={"fixture": fixture})


@pytest.mark.parametrize(
    ("good", "bad", "encoding", "fault"),
    [
        ('"chatty"', '"loud"', "utf-16", "manner.talk is wrong, on line {}\\."),
        ("Llanelli", "Llanelli" * 4, "utf-8", "fixture.names.away is wrong, on line {}\\."),
        ('"chatty"', "“chatty”", "utf-8", "Line {} cannot be read. It has curly quotation marks"),
        ('"chatty"', "chatty", "utf-8-sig", "Line {} cannot be read. Mend"),
        ("Béziers", "Béziers", "cp1252", "Line {} is not saved as UTF-8"),
    ],
)
def test_a_bad_line_is_reported_by_its_number(tmp_path, good, bad, encoding, fault):
    text = FORMAT_1.read_text(encoding="utf-8")
    (tmp_path / "settings.json").write_bytes(text.replace(good, bad).replace("\n", "\r\n").encode(encoding))
    with pytest.raises(InputError, match=fault.format(text.partition(good)[0].count("\n") + 1)):
        load_settings(tmp_path / "settings.json")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (json.dumps({"format": 2, "manner": "changed"}), "newer referee"),
        (json.dumps({"format": 1, "manner": {"volume": 7}}), "manner.volume is wrong"),
        (json.dumps({"format": 1, "match": "../elsewhere"}), "match is wrong"),
        ('{"format": 1, "man', "not the referee's settings"),
        ("[]", "not the referee's settings"),
        ("", "not the referee's settings"),
    ],
)
def test_a_newer_or_damaged_file_is_refused_by_name_and_left_alone(tmp_path, text, fault):
    path = tmp_path / "settings.json"
    path.write_text(text)
    with pytest.raises(InputError, match=fault) as refused:
        Evening(tmp_path)
    assert str(path) in str(refused.value)
    assert path.read_text() == text


@pytest.mark.usefixtures("in_the_dark")
@pytest.mark.parametrize("has_swapped", [True, False])
def test_teams_keep_their_names_when_the_table_is_calibrated_again(tmp_path, has_swapped):
    def names_by_kit():
        return {evening.match.table.kits[team].rgb: evening.match.names[team] for team in Team}

    evening = Evening(tmp_path).start(fixture=Fixture(names={Team.HOME: "Rovers", Team.AWAY: "City"}))
    before, table = names_by_kit(), evening.match.table
    kits = {team: table.kits[team.opponents if has_swapped else team] for team in Team}
    evening.session.wait_for(evening.session.use_table(replace(table, kits=kits)))
    evening.start().play()
    assert names_by_kit() == before
