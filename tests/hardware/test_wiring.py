"""The pages on wiring and controls, and the diagram, say what the code does."""

import re
from pathlib import Path
from xml.etree import ElementTree

from gpiozero.pins.mock import MockFactory

from referee.hardware.controls import KEYS, Button, Press
from referee.hardware.controls.buttons import BUTTON_PINS
from referee.hardware.lights.leds import LAMP_PINS
from referee.hardware.lights.patterns import LightMode, Situation, pixels
from referee.hardware.lights.strip import DATA_PIN, OFF, WHITE
from referee.table.pieces import Team

ROOT = Path(__file__).parents[2]
WIRING, CONTROLS = ROOT / "hardware" / "wiring.md", ROOT / "docs" / "controls.md"
PINS = {
    **{f"Button: {team} {button}": pin for (team, button), pin in BUTTON_PINS.items()},
    **{f"LED: {lamp}": pin for lamp, pin in LAMP_PINS.items()},
    "Strip: data": DATA_PIN,
}


def table(page: Path, heading: str) -> list[list[str]]:
    rows = page.read_text("utf-8").split(heading)[1].split("\n\n")[0].splitlines()[2:]
    return [[cell.strip(" `") for cell in row.split("|")[1:-1]] for row in rows]


def test_the_pin_table_matches_the_code_and_the_header():
    *wired, ground = table(WIRING, "| Part | GPIO |")
    header = MockFactory().board_info.headers["J8"].pins
    assert {part: int(gpio) for part, gpio, _ in wired} == PINS
    assert [header[int(pin)].name for _, _, pin in wired] == [f"GPIO{gpio}" for _, gpio, _ in wired]
    assert {header[int(pin)].name for pin in ground[2].split(",")} == {"GND"}


def test_no_pin_is_used_twice_or_taken_from_spi():
    assert len(set(PINS.values())) == len(PINS)
    assert set(PINS.values()) & set(range(7, 12)) == {DATA_PIN}


def test_the_diagram_matches_the_code():
    groups = ElementTree.parse(WIRING.with_suffix(".svg")).findall("{*}g")
    drawn = {
        group.get("id"): int(re.search(r"GPIO (\d+)", "\n".join(group.itertext()))[1]) for group in groups
    }
    assert drawn == {
        re.sub(r"(Button|LED): ", "", part).replace(":", "").replace(" ", "-").lower(): pin
        for part, pin in PINS.items()
    }


def test_the_key_table_matches_the_code():
    columns = [(team, held) for team in Team for held in (False, True)]
    listed = {
        key: Press(team, Button(name.lower().replace(" and ", "+")), held)
        for name, *keys in table(CONTROLS, "| Press | Home: tap |")
        for key, (team, held) in zip(keys, columns, strict=True)
    }
    assert listed == KEYS


def test_the_patterns_are_drawn_as_they_are_shown():
    home = Team.HOME
    situations = [
        Situation(LightMode.NO_MATCH),
        Situation(LightMode.HAS_BALL, home),
        Situation(LightMode.HAS_BALL, home, 2),
        Situation(LightMode.LOOSE, home),
        Situation(LightMode.LOOSE),
        Situation(LightMode.RESTART, home),
        Situation(LightMode.RESTART, home, 3, home),
        Situation(LightMode.HAS_BALL, home, question=True),
        Situation(LightMode.INTERVAL),
        Situation(LightMode.OVER, home),
        Situation(LightMode.PAUSED),
        Situation(LightMode.WHISTLE),
        Situation(LightMode.SCORE, home),
        Situation(LightMode.CANNOT_SEE),
    ]
    frames = (pixels(now, 0.0, 30, dict.fromkeys(Team, WHITE)) for now in situations)
    shapes = ["".join(".#"[pixel != OFF] for pixel in frame) for frame in frames]
    assert [row[-1] for row in table(CONTROLS, "| When | LEDs |")] == shapes
