import socket
import threading
from contextlib import closing, contextmanager, suppress

import cv2
import numpy as np
import pytest

from referee.video import sources as stream_module
from referee.video.feed import SourceError
from referee.video.sources import Stream
from tests.scenery import write_video
from tests.video.live import PATIENCE_S

STAMPS_MS = [40 * n for n in range(60) if n != 5]


def picture(level):
    return np.full((48, 64, 3), level, np.uint8)


@pytest.fixture
def transport(tmp_path):
    return write_video(tmp_path / "live.ts", [(t, picture(t // 40)) for t in STAMPS_MS]).read_bytes()


@contextmanager
def serving(content, hang_up=True, http=False):
    """Sends `content` to the first caller on loopback, and gives the port."""
    finished = threading.Event()

    def serve():
        with suppress(OSError), server.accept()[0] as caller:
            if http:
                with caller.makefile("rb") as request:
                    while request.readline().strip():
                        pass
            caller.sendall(content)
            if not hang_up:
                finished.wait()

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        try:
            yield server.getsockname()[1]
        finally:
            finished.set()


def until_it_fails(address):
    stream, frames = Stream.at(address), []
    with pytest.raises(SourceError, match="stopped sending"):  # noqa: PT012
        while True:
            frames.append(stream.read(PATIENCE_S))
    stream.close()
    return frames


def test_a_stream_keeps_its_own_stamps_and_its_end_is_a_failure(transport):
    with serving(transport) as port:
        frames = until_it_fails(f"tcp://127.0.0.1:{port}")
    assert [1000 * (frame.t - frames[0].t) for frame in frames] == pytest.approx(STAMPS_MS)


def test_a_stream_that_goes_quiet_times_out(transport, monkeypatch):
    monkeypatch.setattr(stream_module, "STALL_S", 0.3)
    with (
        serving(transport, hang_up=False) as port,
        closing(Stream.at(f"tcp://127.0.0.1:{port}")) as stream,
        pytest.raises(SourceError, match="stopped sending"),
    ):
        list(iter(lambda: stream.read(PATIENCE_S), None))


def test_jpegs_over_http_are_timed_as_they_arrive(monkeypatch):
    jpeg = cv2.imencode(".jpg", picture(90))[1].tobytes()
    part = b"--next\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n" % (len(jpeg), jpeg)
    head = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n"
    monkeypatch.setattr(stream_module.time, "perf_counter", lambda: 77.0)
    with serving(head + part * 4, http=True) as port:
        frames = until_it_fails(f"http://127.0.0.1:{port}/video")
    assert [(frame.t, frame.rgb()[0, 0, 0]) for frame in frames] == [(77, 90)] * 4


def test_a_refusal_names_the_host_but_not_the_password():
    refusal = b"HTTP/1.0 404 Not Found\r\n\r\n"
    with (
        serving(refusal, http=True) as port,
        pytest.raises(SourceError, match=r"127\.0\.0\.1.*404") as raised,
    ):
        Stream.at(f"http://me:sesame@127.0.0.1:{port}/video")
    assert "sesame" not in str(raised.value)
