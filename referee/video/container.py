"""Opening a video file, or saying why it cannot be."""

from pathlib import Path
from typing import IO, Any

import av
from av.container import InputContainer
from av.video.stream import VideoStream

from referee.errors import InputError
from referee.files import read_start
from referee.video.limits import check_size

_TEXT_AS_VIDEO = {"tty", "bin", "xbin", "adf", "idf"}
"""FFmpeg will draw any text file as a film of a terminal."""
_MP4_SIGNATURE = slice(4, 8), b"ftyp"
_ORDINARY_PX = 1920 * 1088
_ORDINARY_BITS_PER_S = 5_000_000
"""Up to these, one thread decodes H.264 faster than it can be refereed."""
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.split(".")[0]) < 19 else {}
"""Before PyAV 19, a tag that is not UTF-8 is an error without this. From 19, the argument itself is."""


def open_input(source: str | IO[bytes], container_format: str | None = None, **more: Any) -> InputContainer:
    """`av.open` for reading, whatever bytes a camera has put in the tags."""
    container: InputContainer = av.open(source, "r", container_format, **more, **_ANY_TAGS)
    return container


def open_video(path: Path) -> tuple[InputContainer, VideoStream]:
    """A file and its video stream, ready to decode. Raises `InputError` if it has none that can be used."""
    container = _open(path)
    try:
        stream = _video_stream(container, path)
        check_size(path, (stream.codec_context.width, stream.codec_context.height))
    except InputError:
        container.close()
        raise
    codec = stream.codec_context
    # More threads finish sooner but spend more, and the cores have other work to do.
    large = codec.width * codec.height > _ORDINARY_PX or container.bit_rate > _ORDINARY_BITS_PER_S
    codec.thread_type, codec.thread_count = "AUTO", 2 if large or codec.name == "hevc" else 1
    return container, stream


def _open(path: Path) -> InputContainer:
    where, signature = _MP4_SIGNATURE
    start = read_start(path, where.stop)
    if not start:
        raise InputError(f"{path} is empty.")
    try:
        # The prefix and the list keep a name with a colon, or a playlist, from being taken for an address.
        options = {"protocol_whitelist": "file"}
        return open_input(f"file:{path.absolute()}", container_options=options)
    except av.FFmpegError as error:
        if start[where] == signature:
            raise InputError(
                f"{path} is cut short or too damaged to read: it has lost its index, which a camera writes "
                "last. Copy it from the camera again. If the recording itself was cut off, a repair program "
                "such as untrunc may rebuild it."
            ) from error
        raise InputError(f"{path} is not a video, or is too damaged to read.") from error


def _video_stream(container: InputContainer, path: Path) -> VideoStream:
    if container.format.name in _TEXT_AS_VIDEO:
        raise InputError(f"{path} is not a video.")
    if any(stream.codec_context is None for stream in container.streams.video):
        raise InputError(f"{path} is in a video format that cannot be read. Save it as H.264.")
    streams = [stream for stream in container.streams.video if not _is_cover_art(stream)]
    if not streams:
        raise InputError(f"{path} has {'sound but ' if container.streams.audio else ''}no pictures.")
    return streams[0]


def _is_cover_art(stream: VideoStream) -> bool:
    """Whether it is a sound file's still picture. PyAV 14.0 does not show FFmpeg's own flag for this."""
    still = stream.codec_context.name in ("mjpeg", "png") and not stream.average_rate
    return still and bool(stream.container.streams.audio)
