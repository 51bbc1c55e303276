"""Says which word a remark is, if any.

Left to itself, a speech model writes the commonest English that fits: "take" for "tick". So it is asked how
likely each of the referee's words is, and a word is taken if it is likely enough and has no strong rival.
The figures are natural logarithms of probability, set on the tuning voices of `benchmarks/listening`.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from referee.hardware.microphone.model import LIKELY, Reading, SpeechModel
from referee.hardware.microphone.remarks import Remark
from referee.hardware.microphone.words import Word


class Ear(NamedTuple):
    """How one word is listened for."""

    needs: float
    """The least score. It is higher for a word that other remarks come close to."""
    spellings: tuple[str, ...] = ()
    """Besides its own."""
    alikes: tuple[str, ...] = ()
    """What the model often writes for it, and players seldom say alone."""


EARS = {
    Word.PASSING: Ear(-7.0),
    Word.KICKING: Ear(-6.0, alikes=("ticking",)),
    Word.DROP_KICK: Ear(-10.0, ("dropkick",)),
    Word.HANDING_OFF: Ear(-9.0),
    Word.TICK: Ear(-4.0, ("tic",), ("take", "ticker")),
    Word.ONSIDE: Ear(-4.0, ("on side",)),
    Word.PLAY_ON: Ear(-5.0),
    Word.REF: Ear(-4.5, alikes=("rest",)),
    Word.REPLAY: Ear(-5.0),
}
ALIKE = -3.0
"""An alike counts for a twentieth as much as the word."""
RIVAL_WEIGHT = 0.5
"""The model is as often sure and wrong as not, so its own best guess counts only in part."""


class Recogniser:
    """Recognises one remark after another. Making it may fetch the model, and may raise `InputError`."""

    def __init__(self) -> None:
        self._model = SpeechModel(
            text for word, ear in EARS.items() for text in (word.value, *ear.spellings, *ear.alikes)
        )

    def word_in(self, remark: Remark) -> Word | None:
        readings = list(self._model.readings(remark.sound))
        margin, word = max((_score(word, readings) - ear.needs, word) for word, ear in EARS.items())
        return word if margin > 0 else None


def _score(word: Word, readings: Sequence[Reading]) -> float:
    """An echo may pass for one more syllable, so a word's ending counts for only half."""
    worth = dict.fromkeys(map(_letters, (word, *EARS[word].spellings)), 0.0)
    worth |= dict.fromkeys(map(_letters, EARS[word].alikes), ALIKE)
    own, rival = -np.inf, LIKELY
    for text, begins, whole in readings:
        if (letters := _letters(text)) in worth:
            own = np.logaddexp(own, (begins + whole) / 2 + worth[letters])
        elif letters:
            rival = max(rival, whole)
    return float(own - RIVAL_WEIGHT * rival)


def _letters(text: str) -> str:
    return re.sub("[^a-z]", "", text.lower())
