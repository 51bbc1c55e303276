"""Playing the whistle and the spoken calls, which `output/speech` words.

Start at `voice.Voice`. `clips` holds the samples, `mixer` decides what is heard when, and `speaker` keeps the
sound card open. `studio` makes the recordings, ahead of time.
"""

from referee.hardware.voice.clips import RATE_HZ, Samples
from referee.hardware.voice.speaker import Fill, SpeakerError
from referee.hardware.voice.studio import record_name
from referee.hardware.voice.voice import Voice
