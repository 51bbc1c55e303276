"""The decoded recordings, ready to be played without touching the disk."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from referee.hardware.voice import phrases
from referee.hardware.voice.clips import RECORDINGS, SUFFIX, Samples, decode, name_file, phrase_file
from referee.hardware.voice.lines import TeamName, Words
from referee.hardware.voice.sounds import silence

AFTER_SOUND_S = 0.1
AFTER_SENTENCE_S = 0.18
AFTER_LEAD_S = 0.015
"""Trimming took away the closure between two words, and this puts it back."""
MOST_NAMES = 64
"""The newest are kept in memory, at about 0.2 MB each."""


class Library:
    """One thread loads it while another reads it, so each table is replaced whole."""

    def __init__(self, names_folder: Path | None = None) -> None:
        self._names_folder = names_folder
        self._phrases: dict[str, Samples] | None = None
        self._names: dict[str, tuple[int, Samples | None]] = {}

    def load(self) -> None:
        self.refresh_names()
        self._phrases = recorded_phrases()

    def refresh_names(self) -> None:
        if self._names_folder is None:
            return
        try:
            files = sorted((path.stat().st_mtime_ns, path) for path in self._names_folder.glob(f"*{SUFFIX}"))
        except OSError:
            return
        names = {}
        for written, path in files[-MOST_NAMES:]:
            known = self._names.get(path.name)
            names[path.name] = known if known and known[0] == written else (written, decode(path))
        self._names = names

    def spoken(self, words: Iterable[Words]) -> list[Samples] | None:
        """The pieces to play one after another, or None while the recordings are still being decoded."""
        if (recorded := self._phrases) is None:
            return None
        pieces = [_pause(AFTER_SOUND_S)]
        for word in words:
            if isinstance(word, float):
                pieces.append(_pause(word))
            elif isinstance(word, TeamName) and (name := self._name(word)) is not None:
                pieces += [name, _pause(AFTER_SENTENCE_S)]
            else:
                for phrase in phrases.colour(word.colour) if isinstance(word, TeamName) else [word]:
                    pause_s = AFTER_SENTENCE_S if phrase[-1] in ".?" else AFTER_LEAD_S
                    pieces += [recorded[phrase], _pause(pause_s)] if phrase in recorded else []
        return pieces

    def _name(self, team: TeamName) -> Samples | None:
        return self._names.get(name_file(team.name), (0, None))[1]


@cache
def recorded_phrases() -> dict[str, Samples]:
    decoded = {phrase: decode(RECORDINGS / phrase_file(phrase)) for phrase in phrases.PHRASES}
    return {phrase: samples for phrase, samples in decoded.items() if samples is not None}


_pause = cache(silence)
