"""From contacts to presses."""

import pytest
from gpiozero import LED
from gpiozero.pins.mock import MockFactory, MockPin

from referee.hardware.controls import Button, Buttons, Press
from referee.hardware.controls.buttons import BUTTON_PINS
from referee.hardware.controls.presses import SINGLES, Echoes, Hand
from referee.table.pieces import Team
from tests.hardware.bench import Clock, until

HOME, AWAY = Team
_LETTERS = dict(zip("fkyn", SINGLES, strict=True))


def felt(*spells: tuple[str, int], stuck: str = "") -> list[str]:
    """Each spell is the initials of the buttons that are down, and for how many milliseconds."""
    hand = Hand(HOME, {_LETTERS[letter] for letter in stuck})
    readings = [down for down, ms in (*spells, (stuck, 100)) for _ in range(ms // 2)]
    presses = (hand.feel({_LETTERS[each] for each in down}, step / 500) for step, down in enumerate(readings))
    return [f"{'hold' if press.held else 'tap'} {press.button}" for press in presses if press]


@pytest.mark.parametrize(
    ("spells", "presses"),
    [
        ([("y", 40)], ["tap yes"]),
        ([("y", 700)], ["tap yes"]),
        ([("n", 900)], ["hold no"]),
        ([("n", 5000)], ["hold no"]),
        ([("f", 80), ("", 80), ("k", 80)], ["tap flick", "tap kick"]),
        ([("k", 2), ("", 4), ("k", 4), ("", 2), ("k", 90), ("", 4), ("k", 4)], ["tap kick"]),
        ([("k", 500), ("", 8), ("k", 500)], ["hold kick"]),
        ([("y", 10)], []),
        ([("y", 60), ("yn", 100), ("n", 60)], ["tap yes+no"]),
        ([("y", 600), ("yn", 600)], ["tap yes+no"]),
        ([("f", 60), ("fk", 900), ("k", 2000)], ["hold flick+kick"]),
        ([("yn", 100), ("n", 2000)], []),
        ([("fkyn", 2000), ("yn", 2000)], []),
        ([("ky", 100)], []),
    ],
)
def test_taps_holds_pairs_bounces_and_elbows(spells, presses):
    assert felt(*spells) == presses


def test_a_jammed_button_leaves_the_others_working():
    assert felt(("n", 2000), ("yn", 100), stuck="n") == ["tap yes"]


def test_a_busy_computer_does_not_turn_a_tap_into_a_hold():
    hand = Hand(HOME)
    readings = (({Button.NO}, 0.0), ({Button.NO}, 0.05), (set(), 1.5), (set(), 1.6))
    assert [press for reading in readings if (press := hand.feel(*reading))] == [Press(HOME, Button.NO)]


@pytest.mark.parametrize(
    ("button", "held", "second", "after_s", "counts"),
    [
        (Button.NO, False, AWAY, 0.5, False),
        (Button.NO, False, HOME, 0.2, False),
        (Button.NO, False, AWAY, 2.0, True),
        (Button.YES_AND_NO, False, AWAY, 0.5, False),
        (Button.NO, True, AWAY, 1.0, False),
        (Button.NO, True, HOME, 1.0, True),
        (Button.FLICK, False, AWAY, 0.1, True),
    ],
)
def test_what_both_players_say_at_once_is_said_once(button, held, second, after_s, counts):
    echoes = Echoes()
    assert echoes.is_new(Press(HOME, button, held), 0.0)
    assert echoes.is_new(Press(second, button, held), after_s) is counts


class Box:
    def __init__(self, on_press=None, pins: MockFactory | None = None) -> None:
        self.pins, self.clock, self.presses, self.warnings = pins or MockFactory(), Clock(), [], []
        self.buttons = Buttons(
            on_press or self.presses.append, self.warnings.append, pin_factory=self.pins, clock=self.clock
        )

    def press(self, team: Team, button: Button, seconds: float) -> None:
        pin = self.pins.pin(BUTTON_PINS[team, button])
        for drive, steps_s in ((pin.drive_low, (0.05, seconds)), (pin.drive_high, (0.05,))):
            drive()
            for step_s in steps_s:
                self._let_it_look()
                self.clock.t += step_s
            self._let_it_look()
        self.clock.t += 2

    def _let_it_look(self) -> None:
        readings = self.clock.readings
        until(lambda: self.clock.readings >= readings + 2)


@pytest.fixture
def boxed(monkeypatch):
    for wait in ("POLL_S", "IDLE_S"):
        monkeypatch.setattr(f"referee.hardware.controls.buttons.{wait}", 0.001)
    made = []
    yield lambda *args, **kwargs: made.append(Box(*args, **kwargs)) or made[-1]
    for box in made:
        box.buttons.close()
        box.pins.close()


def test_each_pin_gives_its_own_press(boxed):
    box = boxed()
    for team, button in BUTTON_PINS:
        box.press(team, button, 0.1)
    box.press(AWAY, Button.NO, 1.0)
    assert box.presses == [*(Press(*key) for key in BUTTON_PINS), Press(AWAY, Button.NO, held=True)]
    assert (box.buttons.working, box.warnings) == (True, [])


def test_an_edge_wakes_the_idle_thread(boxed, monkeypatch):
    monkeypatch.setattr("referee.hardware.controls.buttons.IDLE_S", 3600)
    box = boxed()
    until(lambda: box.clock.readings)
    box.pins.pin(BUTTON_PINS[HOME, Button.KICK]).drive_low()
    until(lambda: box.clock.readings > 3)
    box.clock.t += 0.1
    box._let_it_look()
    box.clock.t += 1
    until(lambda: box.presses == [Press(HOME, Button.KICK, held=True)])


def test_a_listener_that_fails_does_not_stop_the_buttons(boxed):
    box = boxed(lambda press: 1 / 0)
    box.press(HOME, Button.FLICK, 0.1)
    box.press(HOME, Button.KICK, 0.1)
    assert ["was lost" in warning for warning in box.warnings] == [True, True]


def test_a_button_that_is_down_from_the_start_is_named(boxed):
    class Shorted(MockPin):
        def _get_state(self):
            return False

    pins = MockFactory()
    pins.pin(BUTTON_PINS[AWAY, Button.YES], pin_class=Shorted)
    (warning,) = boxed(pins=pins).warnings
    assert warning.endswith(": away yes.")


def test_pins_that_cannot_be_had_give_one_warning(boxed):
    with LED(BUTTON_PINS[AWAY, Button.NO], pin_factory=(pins := MockFactory())):
        box = boxed(pins=pins)
    assert (box.buttons.working, len(box.warnings)) == (False, 1)
