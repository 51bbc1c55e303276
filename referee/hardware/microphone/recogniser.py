"""Says which word a remark is, if any, with PocketSphinx.

Offered only the referee's words, a recogniser hears them in everything. So they compete with thousands of
common ones, the *decoys*. The figures here were set on the tuning voices of `benchmarks/listening`.
"""

import heapq
import math
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from referee.errors import InputError
from referee.hardware.microphone.remarks import Remark
from referee.hardware.microphone.words import Word

PRONUNCIATIONS = {
    Word.PASSING: ("P AE S IH NG", "P AA S IH NG"),
    Word.KICKING: ("K IH K IH NG",),
    Word.DROP_KICK: ("D R AA P K IH K", "D R AO P K IH K"),
    Word.HANDING_OFF: ("HH AE N D IH NG AO F", "HH AE N D IH NG AA F"),
    Word.TICK: ("T IH K",),
    Word.ONSIDE: ("AA N S AY D", "AO N S AY D"),
    Word.PLAY_ON: ("P L EY AA N", "P L EY AO N"),
    Word.REF: ("R EH F",),
    Word.REPLAY: ("R IY P L EY",),
}
"""The model is American, so each has its nearest to the British vowel too."""
TABLE_TALK = (
    *("offside", "corner", "keeper", "goalie", "tackle", "scrum", "block", "blocking", "flick", "flicking"),
    *("foul", "handball", "penalty", "nil", "kick", "shooting", "unlucky", "ready", "try"),
    *("okay", "oh", "yep"),
)
"""Decoys that are commoner at a table than in the model's English."""
COMMON_WORDS = 4000
MOST_PHONES = 6
"""A longer decoy would cost time, and is like none of the words."""
DECOY_LOG_ODDS = (0.4, 0.6)
"""In powers of ten: a decoy starts at the first, plus the second times its log probability in English."""
TABLE_TALK_LOG_ODDS = -1.0
NEXT_LOG_ODDS = -2.0
"""Against a second decoy, or a string of short ones would fit anything."""
SEARCH = {"fwdflat": False, "bestpath": False, "maxhmmpf": 1200, "beam": 1e-40, "wbeam": 1e-22}
"""One narrow pass, for speed."""
LOG_BASE = 1.0001
"""Of PocketSphinx's probabilities."""
LEVEL_RMS = 1500
USUAL_CEPSTRUM = "56,5,0,2,-2,-4,-3,-2,-2,1,1,1,0"
"""The mean of speech at that level. It adapts to the room and the players over the first few remarks."""
NOT_INSTALLED = "Listening needs PocketSphinx. In the clone, run: pip install '.[listen]'."


class Recogniser:
    """Recognises one remark after another. Making it takes a second or two, and may raise `InputError`."""

    def __init__(self) -> None:
        try:
            import pocketsphinx
        except ImportError as error:
            raise InputError(NOT_INSTALLED) from error
        decoys, pronunciations = _decoys(pocketsphinx)
        pronunciations |= {word.name: list(ways) for word, ways in PRONUNCIATIONS.items()}
        with tempfile.TemporaryDirectory() as folder:
            dictionary, model = Path(folder, "words.dict"), Path(folder, "words.lm")
            dictionary.write_text(_dictionary(pronunciations), "utf-8")
            model.write_text(_language_model(decoys), "utf-8")
            self._decoder = pocketsphinx.Decoder(
                dict=str(dictionary), lm=str(model), loglevel="FATAL", **SEARCH
            )
        self._decoder.set_cmn(USUAL_CEPSTRUM)

    def word_in(self, remark: Remark) -> Word | None:
        decoder, sound = self._decoder, remark.sound.astype(np.float64)
        sound -= sound.mean()
        sound *= LEVEL_RMS / max(sound.std(), 1.0)
        decoder.start_utt()
        decoder.process_raw(sound.clip(-32768, 32767).astype(np.int16).tobytes())
        decoder.end_utt()
        decoder.get_cmn(True)
        best = decoder.hyp()
        return Word.__members__.get(best.hypstr) if best else None


def _decoys(pocketsphinx: Any) -> tuple[dict[str, float], dict[str, list[str]]]:
    """Each decoy's log odds, and its pronunciations, from the English that comes with PocketSphinx."""
    folder, ways = Path(pocketsphinx.get_model_path("en-us")), defaultdict(list)
    for line in (folder / "cmudict-en-us.dict").read_text("utf-8").splitlines():
        word, phones = line.split(" ", 1)
        ways[word.partition("(")[0]].append(phones)
    english, unit = pocketsphinx.NGramModel.readfile(str(folder / "en-us.lm.bin")), math.log10(LOG_BASE)
    common = heapq.nlargest(COMMON_WORDS, ((english.prob([word]) * unit, word) for word in ways))
    listened_for = {phones for each in PRONUNCIATIONS.values() for phones in each}
    odds = {
        word: DECOY_LOG_ODDS[0] + DECOY_LOG_ODDS[1] * log_probability
        for log_probability, word in common
        if len(ways[word][0].split()) <= MOST_PHONES and listened_for.isdisjoint(ways[word])
    } | dict.fromkeys(TABLE_TALK, TABLE_TALK_LOG_ODDS)
    return odds, {word: ways[word] for word in odds}


def _dictionary(pronunciations: dict[str, list[str]]) -> str:
    return "".join(
        f"{word}{f'({number})' * (number > 1)} {phones}\n"
        for word, ways in pronunciations.items()
        for number, phones in enumerate(ways, 1)
    )


def _language_model(decoys: dict[str, float]) -> str:
    """In ARPA format. Decoys may follow one another, but one of the words can only be said alone."""
    singles = [
        "-99 <s> 0",
        "0 </s> 0",
        *(f"{odds:.2f} {word} {NEXT_LOG_ODDS}" for word, odds in decoys.items()),
    ]
    singles += [f"-20 {word.name} -20" for word in Word]
    pairs = [f"0 {pair}" for word in Word for pair in (f"<s> {word.name}", f"{word.name} </s>")]
    counts = f"ngram 1={len(singles)}", f"ngram 2={len(pairs)}"
    return "\n".join(
        ["\\data\\", *counts, "", "\\1-grams:", *singles, "", "\\2-grams:", *pairs, "", "\\end\\\n"]
    )
