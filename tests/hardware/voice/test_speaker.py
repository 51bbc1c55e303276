"""Choosing and watching the sound card, against a stand-in for sounddevice."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest

from referee.hardware.voice import SpeakerError
from referee.hardware.voice.speaker import SoundCard

MICROPHONE = {"name": "USB Webcam: Audio (hw:2,0)", "max_output_channels": 0}
HDMI = {"name": "vc4-hdmi-0: MAI PCM (hw:0,0)", "max_output_channels": 8}
USB = {"name": "UACDemo: USB Audio (hw:1,0)", "max_output_channels": 2}


class PortAudio:
    """Like the real one, it sees only the devices that were there when it started."""

    PortAudioError = RuntimeError

    def __init__(self, *devices) -> None:
        self.plugged_in, self.busy, self.streams = list(devices), [], []
        self.default = SimpleNamespace(device=(-1, 0))
        self._initialize()

    def _initialize(self) -> None:
        self.listed = list(self.plugged_in)

    def _terminate(self) -> None:
        self.listed = []

    def query_devices(self):
        return self.listed

    def OutputStream(self, device, channels, callback, **_):  # noqa: N802
        if self.listed[device] in self.busy:
            raise RuntimeError("Device unavailable")
        stream = SimpleNamespace(
            device=self.listed[device], channels=channels, callback=callback, active=False
        )
        stream.start = lambda: setattr(stream, "active", True)
        stream.close = lambda ignore_errors: setattr(stream, "active", False)
        self.streams.append(stream)
        return stream


@pytest.fixture
def system(monkeypatch) -> PortAudio:
    monkeypatch.setitem(sys.modules, "sounddevice", system := PortAudio(HDMI, MICROPHONE, USB))
    return system


def ramp(count: int):
    return np.arange(count, dtype=np.float32)


@pytest.mark.parametrize(("name", "device"), [(None, USB), ("HDMI", HDMI), ("uacdemo", USB)])
def test_a_speaker_is_chosen_by_part_of_its_name_and_otherwise_usb_is_preferred(system, name, device):
    SoundCard(name).open(ramp)
    (stream,) = system.streams
    out = np.empty((3, stream.channels), np.float32)
    stream.callback(out, 3, None, None)
    assert (stream.device, out.tolist()) == (device, [[0, 0], [1, 1], [2, 2]])


def test_a_busy_speaker_gives_way_to_the_default_unless_it_was_named(system):
    system.busy.append(USB)
    with pytest.raises(SpeakerError, match=r"UACDemo.*Device unavailable"):
        SoundCard("usb").open(ramp)
    SoundCard().open(ramp)
    assert [stream.device for stream in system.streams] == [HDMI]


def test_a_speaker_that_is_plugged_in_late_is_found(system):
    card, late = SoundCard("jabra"), {"name": "Jabra 410", "max_output_channels": 1}
    with pytest.raises(SpeakerError, match=r"no speaker is called 'jabra' \(there is 'vc4-hdmi"):
        card.open(ramp)
    system.plugged_in.insert(0, late)
    card.open(ramp)
    assert (system.streams[0].device, system.streams[0].channels) == (late, 1)


def test_a_stream_that_stops_or_stalls_is_not_playing(system, monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: 0.0)
    monkeypatch.setattr("referee.hardware.voice.speaker.time", clock)
    card = SoundCard()
    card.open(ramp)
    assert card.is_playing()
    clock.monotonic = lambda: 3.0
    assert not card.is_playing()
    system.streams[0].callback(np.empty((1, 2)), 1, None, None)
    assert card.is_playing()
    system.streams[0].active = False
    assert not card.is_playing()


def test_without_portaudio_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sounddevice", None)
    with pytest.raises(SpeakerError, match="libportaudio2"):
        SoundCard().open(ramp)
