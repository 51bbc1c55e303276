"""Films a take into a folder that the marking tool can read."""

import json
from dataclasses import asdict
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from benchmarks.matchsim.camera import HEIGHT, WIDTH, Sensor
from benchmarks.matchsim.picture import Studio
from benchmarks.matchsim.switches import Look
from benchmarks.matchsim.take import Take
from benchmarks.matchsim.truth import truth_of


def _record(studio: Studio, sensor: Sensor, path: Path, times: np.ndarray, players: bool) -> np.ndarray:
    """Write the video, and return how much of each piece is hidden in each frame."""
    hidden, fps = [], studio.camera.fps
    with av.open(str(path), "w") as video:
        stream = video.add_stream(
            "libx264",
            fps,
            {
                "crf": "21",
                "preset": "superfast",
                "maxrate": "12M",
                "bufsize": "12M",
                "g": str(2 * fps),
                "bf": "0",
            },
        )
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt, codec.thread_count = WIDTH, HEIGHT, "yuv420p", 1
        codec.colorspace = codec.color_primaries = codec.color_trc = codec.color_range = (
            1  # BT.709, limited range
        )
        for n, t in enumerate(times):
            picture, shares = studio.compose(t, players)
            frame = av.VideoFrame.from_ndarray(
                sensor.develop(picture, t, studio.light.colour(t)), format="yuv420p"
            )
            frame.pts, frame.time_base, frame.colorspace, frame.color_range = n, Fraction(1, fps), 1, 1
            video.mux(stream.encode(frame))
            hidden.append(shares)
        video.mux(stream.encode())
    return np.array(hidden)


def film(
    take: Take,
    look: Look,
    folder: Path,
    name: str = "passage",
    seconds: float | None = None,
    inputs: bool = False,
) -> None:
    """The first passage filmed into a folder also gives it its set-up clip.

    A clip that is cut to `seconds` ends just before the next flick.
    """
    studio, pitch = Studio(take, look), take.pitch
    sensor, fps = Sensor(take.seed, studio.camera, look), studio.camera.fps
    end = min([take.seconds] + [f["t"] - 0.05 for f in take.log["flicks"] if seconds and f["t"] > seconds])
    folder.mkdir(parents=True, exist_ok=True)
    clips = {} if (folder / "setup.truth.json").exists() else {"setup": (np.full(fps, 0.2), False)}
    for clip, (times, players) in (clips | {name: (np.arange(int(end * fps)) / fps, True)}).items():
        studio.take = take if players else take.set_up()
        hidden = _record(studio, sensor, folder / f"{clip}.mp4", times, players)
        truth = truth_of(studio.take, look, fps, times, hidden) | {
            "kits": [asdict(kit) for kit in studio.kits]
        }
        (folder / f"{clip}.truth.json").write_text(json.dumps(truth, separators=(",", ":")))
    if inputs:
        (folder / f"{name}.inputs.jsonl").write_text(
            "".join(json.dumps(words) + "\n" for words in truth.get("spoken", []))
        )
    tape = studio.camera.eye[2] * (1 + np.random.default_rng([take.seed, 9]).uniform(-0.01, 0.01))
    (folder / "measures.json").write_text(json.dumps(pitch.measures | {"camera-height": round(tape)}))
