"""The time and memory that `referee review` takes over a long recording, with its whole report.

    python benchmarks/review.py VIDEO TABLE [--minutes N]

The recording is VIDEO over and over, copied without encoding it again. The baseline is decoding it and
nothing else. Wall time needs an idle machine; CPU time and memory hardly do.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from pathlib import Path

import av

from referee.errors import InputError
from referee.store.layout import CALLS

_REVIEW = "from referee.cli import main; main()"
_RESET_S = 360
"""Shorter than any rule set's half."""
_MB = 1 << 20


def write_looped(video: Path, out: Path, seconds: float) -> float:
    """Whole rounds, until the file is at least that long. Gives its length."""
    with av.open(str(video)) as source, av.open(str(out), "w") as copy:
        stream = source.streams.video[0]
        if not (stream.duration and stream.time_base):
            raise InputError(f"{video} does not state its length. Use an MP4.")
        into, ticks, length_s = copy.add_stream_from_template(stream), 0, 0.0
        while length_s < seconds:
            source.seek(0)
            for packet in source.demux(stream):
                if packet.pts is not None and packet.dts is not None:
                    packet.pts, packet.dts, packet.stream = packet.pts + ticks, packet.dts + ticks, into
                    copy.mux(packet)
            ticks += stream.duration
            length_s = float(ticks * stream.time_base)
    return length_s


def decoding_share(video: Path) -> float:
    """CPU seconds for each second of video."""
    started, t = time.process_time(), 0.0
    with av.open(str(video)) as source:
        source.streams.video[0].codec_context.thread_count = 1
        for frame in source.decode(video=0):
            t = frame.time
    return (time.process_time() - started) / t


def measure(video: Path, table: Path, minutes: float, scratch: Path) -> None:
    long, inputs, out = scratch / "long.mp4", scratch / "inputs.jsonl", scratch / "review"
    length_s = write_looped(video, long, 60 * minutes)
    # The clock is put back now and then, so that the final whistle does not end the work early.
    resets = ({"t": t, "input": "clock", "clock": 0} for t in range(_RESET_S, int(length_s), _RESET_S))
    inputs.write_text("\n".join(map(json.dumps, resets)))
    words = [
        sys.executable,
        "-c",
        _REVIEW,
        "review",
        long,
        "--table",
        table,
        "--inputs",
        inputs,
        "--out",
        out,
        "--force",  # An earlier run may have kept its review here.
    ]
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    started = time.monotonic()
    _, status, used = os.wait4(
        os.posix_spawn(sys.executable, [*map(str, words)], os.environ, file_actions=quiet), 0
    )
    wall_s, cpu_s = time.monotonic() - started, used.ru_utime + used.ru_stime
    if status:
        raise InputError("The review failed.")
    calls = len((out / CALLS).read_bytes().splitlines())
    folder_mb = sum(path.stat().st_size for path in out.rglob("*")) / _MB
    peak_mb = used.ru_maxrss / (_MB if sys.platform == "darwin" else 1 << 10)
    megabits = 8 * long.stat().st_size / 1e6
    print(f"recording {length_s / 60:.1f} min, {megabits / length_s:.1f} Mbit/s, {calls} calls")
    print(f"wall      {wall_s:.0f} s, {wall_s / length_s:.3f} of the playing time")
    print(f"CPU       {cpu_s:.0f} s, {cpu_s / length_s / decoding_share(video):.2f} times decoding alone")
    print(f"memory    {peak_mb:.0f} MB at the peak")
    print(f"folder    {folder_mb:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("video", type=Path)
    parser.add_argument("table", type=Path, help="the file that `referee calibrate` wrote")
    parser.add_argument(
        "--minutes", type=float, default=20, help="the length of the recording; 20 by default"
    )
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the recording and its review here")
    given = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = given.keep or Path(scratch)
            folder.mkdir(parents=True, exist_ok=True)
            measure(given.video, given.table, given.minutes, folder)
    except (InputError, av.FFmpegError) as error:
        parser.exit(2, f"{error}\n")


if __name__ == "__main__":
    main()
