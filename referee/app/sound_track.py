"""Hearing the players' words in a recording, and putting them to the rules as their moments come."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import av

from referee.hardware.microphone.meanings import input_for
from referee.hardware.microphone.recogniser import Recogniser
from referee.hardware.microphone.remarks import RATE_HZ, RemarkFinder, resampled
from referee.hardware.microphone.words import Spoken
from referee.match.ports import Decision
from referee.match.umpire import Umpire
from referee.video.container import open_video
from referee.video.parts import join
from referee.video.photo import is_photo
from referee.video.timing import AS_STAMPED


def spoken_in(videos: Sequence[Path], warn: Callable[[str], None]) -> Iterator[Spoken]:
    """The words on the sound track, on the clock of the videos laid end to end."""
    recogniser = Recogniser()
    for part in join(videos, AS_STAMPED):
        try:
            yield from (Spoken(part.start_t + t, word) for t, word in _in_file(part.path, recogniser, warn))
        except (av.FFmpegError, ValueError):
            warn(f"The sound of {part.path} is damaged, so not all of it was listened to.")


class ListeningUmpire(Umpire):
    """Carries on another umpire's match, and also hears words. What each means depends on the play before."""

    def __init__(self, umpire: Umpire, words: Iterable[Spoken], tell: Callable[[Spoken], None]) -> None:
        """`tell` is given each word that is taken."""
        super().__init__(umpire.state, umpire.unheard, umpire.writer)
        self.log, self.words, self._tell = umpire.log, deque(words), tell

    def hear_inputs(self, until_t: float, now_t: float) -> list[Decision]:
        decisions: list[Decision] = []
        while self.words and self.words[0].t <= until_t:
            decisions += super().hear_inputs((spoken := self.words.popleft()).t, now_t)
            if said := input_for(spoken, self.log):
                self._tell(spoken)
                decisions += self.take(said, now_t)
        return decisions + super().hear_inputs(until_t, now_t)


def _in_file(path: Path, recogniser: Recogniser, warn: Callable[[str], None]) -> Iterator[Spoken]:
    if is_photo(path):
        return
    container, video = open_video(path)
    with container:
        if not container.streams.audio or container.streams.audio[0].codec_context is None:
            warn(f"{path} has no sound to listen to.")
            return
        first_picture_s = float((video.start_time or 0) * (video.time_base or 0))
        finder, resampler, heard_s = RemarkFinder(), av.AudioResampler("s16", "mono", RATE_HZ), 0.0
        for frame in container.decode(audio=0):
            # By each frame's own stamp, since a sound track may start late or have gaps.
            shift_s = 0.0 if frame.time is None else frame.time - first_picture_s - heard_s
            heard_s += frame.samples / frame.sample_rate
            for remark in finder.add(resampled(resampler, frame)):
                if word := recogniser.word_in(remark):
                    yield Spoken(remark.start_s + shift_s, word)
