"""The whistle and the spoken calls.

`script` words a call, `library` holds the recordings, `mixer` decides what is heard when, and `speaker`
keeps an `Output` open. `studio` makes the recordings, ahead of time.
"""

from referee.hardware.voice.clips import RATE_HZ, Samples
from referee.hardware.voice.speaker import Fill, SpeakerError
from referee.hardware.voice.studio import record_name
from referee.hardware.voice.voice import Voice
from referee.output.speech.phrases import Notice
from referee.output.speech.utterance import TeamName
from referee.store.settings import Talk

__all__ = [
    "RATE_HZ",
    "Fill",
    "Notice",
    "Samples",
    "SpeakerError",
    "Talk",
    "TeamName",
    "Voice",
    "record_name",
]
