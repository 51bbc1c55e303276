"""Checks the camera, the speaker, the microphone, the lights and the buttons. Play needs only the first."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from referee.app.doctor import Diagnosis, Health
from referee.app.live.advice import Stills, Topic, advise
from referee.app.live.match import at_size
from referee.errors import InputError
from referee.hardware.camera.supervised import OPENING_S
from referee.hardware.camera.webcam import LEAST_FPS
from referee.hardware.controls import Buttons, Press
from referee.hardware.controls.buttons import BUTTON_PINS
from referee.hardware.gpio import has_pins
from referee.hardware.lights import TEST_S, Lights
from referee.hardware.microphone.microphone import Microphone
from referee.hardware.microphone.model import model_files
from referee.hardware.microphone.words import Word
from referee.hardware.voice import Voice
from referee.output.speech.phrases import Notice
from referee.store.settings import Manner
from referee.table.table import Table
from referee.video.feed import CLOSING_S, Feed, FeedState
from referee.video.frame import Frame

WATCH_S = 3.0
"""Long enough for a webcam's exposure to settle, and its frame rate with it."""
CAMERA_LIMIT_S = OPENING_S + WATCH_S + 2 * CLOSING_S
GOOD_FPS = 45
"""Slower, a hard shot can move more than 100 mm between frames, and more calls are asked."""
MOST_DROPPED = 0.02
"""A share of the frames. More, and most flicks would lose one."""
_POLL_S = 0.05

SPEAKING_S = 15.0
"""Time for a Pi to find its speaker, load the phrases and say one."""
PRESSING_S = 30.0
"""Time to walk round the table."""
PINS_S = 10.0
"""For gpiozero to load on a busy Pi, and to let go of the pins afterwards."""
SOUND_LIMIT_S, LIGHTS_LIMIT_S, BUTTONS_LIMIT_S = (s + PINS_S for s in (SPEAKING_S, TEST_S, PRESSING_S))
LISTENING_S = 30.0
"""Time for a Pi to load the recogniser, and for a few tries."""
FETCHING_S = 600.0
"""Time to fetch the speech model over a slow line."""
MICROPHONE_LIMIT_S = FETCHING_S + LISTENING_S
_NO_PINS = "This computer has no Raspberry Pi pins."


def check_camera(feed: Feed, table: Table | None) -> Iterator[Diagnosis]:
    with closing(feed):
        stills, count, span_s = _watch(feed)
        status = feed.status
    if status.state is FeedState.STALLED or count < 2:
        cause = status.complaint if status.state is FeedState.STALLED else "No moving picture came."
        yield Diagnosis("camera", Health.FAULT, f"{cause} To choose another, give --source.")
        for topic in ("frame rate", *Topic):
            yield Diagnosis(topic, Health.UNCHECKED, "It needs a picture.")
        return
    yield Diagnosis("camera", Health.OK, "It gives {} by {} pixels.".format(*stills[-1].size_px))
    yield frame_rate((count - 1) / span_s, status.dropped / (count + status.dropped))
    for advice in advise(stills, table and at_size(table, stills[-1].size_px)):
        yield Diagnosis(advice.topic, Health.OK if advice.ok else Health.FAULT, advice.words)


def frame_rate(fps: float, dropped_share: float) -> Diagnosis:
    rate = f"{fps:.0f} frames a second"
    if dropped_share > MOST_DROPPED:
        health = Health.FAULT if round(fps) < LEAST_FPS else Health.WARNING
        words = f"{rate}, with {dropped_share:.0%} lost. Close other programs, and check the camera's lead."
    elif round(fps) < LEAST_FPS:
        health = Health.FAULT
        words = f"Only {rate}, and {LEAST_FPS} are needed. Add light, since a webcam slows in the dark."
    elif fps < GOOD_FPS:
        health, words = Health.OK, f"{rate}. That will do; 50 would follow hard shots better."
    else:
        health, words = Health.OK, f"{rate}."
    return Diagnosis("frame rate", health, words)


def _watch(feed: Feed) -> tuple[list[Frame], int, float]:
    """The last few stills, how many frames came, and over how long by their own timestamps."""
    stills = Stills()
    times: list[float] = []
    until_s = time.monotonic() + OPENING_S + WATCH_S
    feed.start()
    while time.monotonic() < until_s and not (times and times[-1] - times[0] >= WATCH_S):
        if (frame := feed.next(_POLL_S)) is not None:
            times.append(frame.t)
            stills.offer(frame)
        elif feed.status.state in (FeedState.STALLED, FeedState.ENDED):
            break
    return list(stills), len(times), times[-1] - times[0] if times else 0.0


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


def check_microphone(name: str, ask: Callable[[str], None]) -> Iterator[Diagnosis]:
    try:
        model_files()
    except InputError as error:
        yield Diagnosis("microphone", Health.WARNING, str(error))
        return
    news: queue.Queue[str] = queue.Queue()
    ask(f"Say “{Word.REPLAY}” from where you play, every few seconds, until it is heard.")
    with closing(Microphone(name, lambda spoken: news.put(spoken.word), news.put)) as microphone:
        try:
            first = news.get(timeout=LISTENING_S)
        except queue.Empty:
            cure = "Move it nearer, or quieten the room." if microphone.peak else "It is silent: is it muted?"
            first = f"No word was heard. {cure}"
    if isinstance(first, Word):
        yield Diagnosis("microphone", Health.OK, f"It heard “{first}”.")
    else:
        yield Diagnosis("microphone", Health.WARNING, first)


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
