"""`python -m benchmarks.listening FOLDER` marks the listening. See docs/listening.md for the folder."""

import itertools
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.listening.room import PAUSE_S, ROOMS, Room
from benchmarks.listening.voices import take
from referee.hardware.microphone.__main__ import BLOCK_S
from referee.hardware.microphone.recogniser import Recogniser
from referee.hardware.microphone.remarks import RATE_HZ, RemarkFinder, Sound
from referee.hardware.microphone.words import Word

TALKERS = ("flite:awb", "flite:rms", "piper:en_US-ljspeech-medium")
"""The voices that are quick enough to make chatter with."""
VOICES = (*TALKERS, "piper:en_GB-cori-high", "kokoro:bf_emma", "kokoro:bm_george")
"""None played a part in tuning, and nor did `chatter.txt`. That was on `tuning-chatter.txt`, with flite:slt,
flite:kal16, espeak:en-gb, piper:en_US-john-medium and eleven of Kokoro's voices: bm_daniel, bm_fable,
bf_alice, bf_lily, af_heart, af_nova, af_sarah, am_adam, am_eric, am_onyx and am_puck."""
DECLARATIONS = (Word.PASSING, Word.KICKING, Word.DROP_KICK, Word.HANDING_OFF, Word.TICK, Word.ONSIDE)
TIMES_EACH = 3
WITHIN_S = 0.7
"""From the end of the word."""


def mark(
    folder: Path,
    room: Annotated[str, typer.Option(help=" or ".join(ROOMS))] = "kitchen",
    voice: Annotated[list[str] | None, typer.Option(help="Such as flite:awb, in place of the usual.")] = None,
    minutes: Annotated[float, typer.Option(help="Of chatter.")] = 20.0,
    tuning: Annotated[bool, typer.Option("--tuning", help="Use the chatter that may be tuned on.")] = False,
) -> None:
    """Prints how many words are heard in time, how many are heard in chatter, and what listening costs."""
    if room not in ROOMS:
        raise typer.BadParameter(f"The rooms are {' and '.join(ROOMS)}.")
    voices, missed = voice or VOICES, Counter[Word]()
    for seed, each in enumerate(voices):
        missed += _mark_words(each, folder, ROOMS[room], seed)
    for name, words in (("Declarations", DECLARATIONS), ("All words", tuple(Word))):
        said = len(words) * len(voices) * TIMES_EACH
        print(f"{name}: {said - sum(missed[word] for word in words)} of {said}.")
    if minutes:
        script = Path(__file__).with_name("tuning-chatter.txt" if tuning else "chatter.txt")
        _mark_chatter(tuple(voice or TALKERS), script, folder, ROOMS[room], minutes)


def _mark_words(voice: str, folder: Path, room: Room, seed: int) -> Counter[Word]:
    """Gives the words that were missed."""
    said = [*Word] * TIMES_EACH
    takes = (take(voice, word.capitalize() + ("?" if word is Word.REF else "."), folder) for word in said)
    sound, spans = room.play(takes, seed)
    missed, wrong, delays_s = Counter(said), [], []
    for heard, start_s, known_s in _listen(sound, Recogniser()):
        place = _nearest(spans, start_s)
        if heard is not said[place]:
            wrong.append(f"{said[place]} as {heard}")
        elif (delay_s := known_s - spans[place][1]) <= WITHIN_S:
            missed[heard] -= 1
            delays_s.append(delay_s)
    print(f"{voice}: {len(delays_s)} of {len(said)}, the slowest in {max(delays_s, default=0):.2f} s.")
    print(f"  Missed: {', '.join(missed.elements()) or 'none'}. Wrong: {', '.join(wrong) or 'none'}.")
    return missed


def _mark_chatter(voices: tuple[str, ...], script: Path, folder: Path, room: Room, minutes: float) -> None:
    lines = script.read_text("utf-8").splitlines()
    said, takes, length_s = [], [], 0.0
    for line, voice in itertools.cycle(itertools.product(lines, voices)):
        if length_s >= 60 * minutes:
            break
        said.append(f"{line} ({voice})")
        takes.append(take(voice, line, folder))
        length_s += len(takes[-1]) / RATE_HZ + sum(PAUSE_S) / 2
    sound, spans = room.play(takes, len(VOICES))
    recogniser, began_s, length_s = Recogniser(), time.process_time(), len(sound) / RATE_HZ
    false = [f"  {said[_nearest(spans, t)]} as {heard}" for heard, t, _ in _listen(sound, recogniser)]
    share = (time.process_time() - began_s) / length_s
    print(f"{len(said)} remarks in {length_s / 60:.1f} min: {len(false)} false words, {share:.1%} of a core.")
    print(*false, sep="\n")


def _listen(sound: Sound, recogniser: Recogniser) -> Iterator[tuple[Word, float, float]]:
    """Each word, when it began, and when it would be known live with a core to spare."""
    finder, block = RemarkFinder(), round(BLOCK_S * RATE_HZ)
    for at in range(0, len(sound), block):
        for remark in finder.add(sound[at : at + block]):
            began_s = time.process_time()
            if word := recogniser.word_in(remark):
                yield word, remark.start_s, (at + block) / RATE_HZ + time.process_time() - began_s


def _nearest(spans: list[tuple[float, float]], t: float) -> int:
    return min(range(len(spans)), key=lambda place: max(spans[place][0] - t, t - spans[place][1]))


if __name__ == "__main__":
    typer.run(mark)
