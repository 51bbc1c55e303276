"""Speech on disk: one small Ogg Opus file to a phrase, so that adding one leaves the others as they are."""

import hashlib
import io
import re
import unicodedata
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

Samples = NDArray[np.float32]
"""One channel at `RATE_HZ`, from -1 to 1."""

RATE_HZ = 48_000
"""Opus's own rate, and the one that USB speakers and HDMI take without resampling."""
BIT_RATE = 32_000
"""Bits a second: enough for all of the band that Piper fills."""
LONGEST_S = 6.0
"""No phrase or name is this long, so a stray file cannot fill the memory or hold the floor."""
RECORDINGS = Path(__file__).with_name("recordings")
SUFFIX = ".opus"


def phrase_file(phrase: str) -> str:
    manner = {".": "", "?": ".asked"}.get(phrase[-1], ".leading")
    return f"{_slug(phrase)}{manner}{SUFFIX}"


def name_file(name: str) -> str:
    """Safe whatever was typed, and the same however it was spaced or capitalised."""
    plain = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
    digest = hashlib.sha256(plain.encode(errors="replace")).hexdigest()
    return f"{_slug(plain)[:32] or 'team'}-{digest[:12]}{SUFFIX}"


def encode(samples: Samples, rate_hz: int) -> bytes:
    content = io.BytesIO()
    with av.open(content, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=RATE_HZ, layout="mono")
        assert isinstance(stream, av.AudioStream)
        stream.bit_rate = BIT_RATE
        frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), format="flt", layout="mono")
        frame.sample_rate, frame.pts = rate_hz, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return content.getvalue()


def decode(path: Path) -> Samples | None:
    """None if the file is missing, or is not a recording."""
    pieces, room = [], round(LONGEST_S * RATE_HZ)
    try:
        with path.open("rb") as file, av.open(file, "r", format="ogg") as container:
            for frame in container.decode(audio=0):
                if frame.sample_rate != RATE_HZ or frame.format.name != "fltp":
                    return None
                pieces.append(frame.to_ndarray()[0, :room])
                if (room := room - frame.samples) <= 0:
                    break
    except (OSError, IndexError, ValueError, av.FFmpegError):
        return None
    return np.concatenate(pieces).astype(np.float32, copy=False) if pieces else None


def _slug(words: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", words.lower().replace("'", "")))
