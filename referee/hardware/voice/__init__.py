"""The whistle and the spoken calls.

`script` words a call, `library` holds the recordings, `mixer` decides what is heard when, and `speaker`
keeps an `Output` open. `studio` makes the recordings, ahead of time.
"""

from referee.hardware.voice.clips import RATE_HZ, Samples
from referee.hardware.voice.speaker import Fill, SpeakerError
from referee.hardware.voice.studio import record_name
from referee.hardware.voice.voice import Voice

__all__ = ["RATE_HZ", "Fill", "Samples", "SpeakerError", "Voice", "record_name"]
