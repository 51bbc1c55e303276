"""The speaker, the lights and the buttons. Play goes on without any of them."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing

from referee.app.doctor import Diagnosis, Health
from referee.hardware.controls import Buttons, Press
from referee.hardware.controls.buttons import BUTTON_PINS
from referee.hardware.gpio import has_pins
from referee.hardware.lights import TEST_S, Lights
from referee.hardware.voice import Voice
from referee.output.speech.phrases import Notice
from referee.store.settings import Manner

SPEAKING_S = 15.0
"""Time for a Pi to find its speaker, load the phrases and say one."""
PRESSING_S = 30.0
"""Time to walk round the table."""
OPENING_S = 10.0
"""For gpiozero to load on a busy Pi, and to let go of the pins afterwards."""
SOUND_LIMIT_S, LIGHTS_LIMIT_S, BUTTONS_LIMIT_S = (s + OPENING_S for s in (SPEAKING_S, TEST_S, PRESSING_S))
_NO_PINS = "This computer has no Raspberry Pi pins."


def check_sound(speaker: str | None, manner: Manner) -> Iterator[Diagnosis]:
    troubles: list[str] = []
    with closing(Voice(troubles.append, speaker)) as voice:
        voice.set(manner.volume, manner.talk)
        voice.notice(Notice.TEST)
        was_played = voice.wait(SPEAKING_S)
    if not was_played:
        trouble = troubles[0] if troubles else "The speaker did not finish playing."
        yield Diagnosis(
            "sound", Health.WARNING, f"{trouble} Plug in a USB speaker, or name one with --speaker."
        )
    elif not manner.volume:
        yield Diagnosis("sound", Health.WARNING, "The volume is at nothing. Turn it up on the page.")
    else:
        words = (
            "A whistle and a sentence were played, but only you can tell if they were heard. "
            "If not, turn the speaker up, or name another with --speaker."
        )
        yield Diagnosis("sound", Health.UNCHECKED, words)


def check_lights(strip_leds: int) -> Iterator[Diagnosis]:
    troubles: list[str] = []
    with closing(Lights(troubles.append, strip_leds)) as lights:
        opened = lights.working
        lights.test()
    yield from (Diagnosis("LEDs", Health.WARNING, trouble) for trouble in troubles)
    driven = ["each LED in turn"] * opened.leds + ["the strip in red, green and blue"] * opened.strip
    if driven:
        words = (
            f"The pins drove {' and '.join(driven)}, but only you can tell if they lit. "
            "If not, check them against hardware/wiring.md."
        )
        yield Diagnosis("LEDs", Health.UNCHECKED, words + " For a strip, give --strip." * (not strip_leds))
    elif not troubles:
        yield Diagnosis("LEDs", Health.UNCHECKED, _NO_PINS)


def check_buttons(ask: Callable[[str], None] | None) -> Iterator[Diagnosis]:
    """Tries each button. With nobody to `ask`, finds only whether the pins open and if any is stuck."""
    if not has_pins():
        yield Diagnosis("buttons", Health.UNCHECKED, f"{_NO_PINS} The keyboard and the page do the same.")
        return
    troubles: list[str] = []
    unpressed, all_pressed = set(BUTTON_PINS), threading.Event()

    def pressed(press: Press) -> None:
        unpressed.discard((press.team, press.button))
        if ask:
            ask(f"  That was {press.team} {press.button}.")
        if not unpressed:
            all_pressed.set()

    with closing(Buttons(pressed, troubles.append)) as buttons:
        if (is_open := buttons.working) and ask:
            ask(f"Press each of the {len(BUTTON_PINS)} buttons, one at a time, within {PRESSING_S:g} s.")
            all_pressed.wait(PRESSING_S)
    yield from (Diagnosis("buttons", Health.WARNING, trouble) for trouble in troubles)
    if not is_open:
        return
    if not ask:
        yield Diagnosis("buttons", Health.UNCHECKED, "Their pins open. To try each button, give --buttons.")
    elif unpressed:
        names = ", ".join(
            f"{key[0]} {key[1]} (GPIO {pin})" for key, pin in BUTTON_PINS.items() if key in unpressed
        )
        yield Diagnosis(
            "buttons", Health.WARNING, f"Nothing came from {names}. Check those wires, and ground."
        )
    else:
        yield Diagnosis("buttons", Health.OK, "Every one was pressed.")
