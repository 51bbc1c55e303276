"""A bundle's video: bare pictures of the table alone, so that no face, sound or tag comes with it."""

import io
import math
from collections.abc import Iterable, Iterator

import av

from referee.errors import InputError
from referee.output.media.mp4 import Mp4
from referee.output.media.room import all_grey, without_the_room
from referee.table.table import Table
from referee.video.container import open_input
from referee.video.convert import Treatment, to_frame
from referee.video.frame import Frame
from referee.video.limits import LARGEST_VIDEO_PX
from referee.vision.camera.plan import Sheet
from referee.vision.camera.pose_tracker import Alignment, PoseTracker

_MARGIN_MM = 10
"""Beyond the plan view, which is all that vision reads. It keeps the encoder's ringing out of it."""

LONGEST_S = 90.0
MOST_FRAMES = 24_000
"""Both are beyond any clip that is saved, at a phone's 240 frames a second."""

_NOMINAL_FPS = 50
_QUALITY = 18
"""x264's constant rate factor. Margins move by a fraction of a millimetre."""
_AIM_BITS = 8 * 6_000_000
_LEAST_BITS_PER_S = 3_000_000
"""A noisy picture is held to the aim, unless the clip is so long that the pieces' edges would suffer."""


def blanked(frames: Iterable[Frame], table: Table) -> Iterator[Frame]:
    """Greys out all but the table, which is followed if the camera is knocked. If it is lost, all is grey."""
    lines, sheet = PoseTracker(table.pitch, table.camera, table.cloth), Sheet.around(table.pitch)
    reach_mm = sheet.columns / 2 + _MARGIN_MM, sheet.rows / 2 + _MARGIN_MM
    for frame in frames:
        is_lost = lines.check(frame) is Alignment.LOST
        yield all_grey(frame) if is_lost else without_the_room(frame, reach_mm, lines.camera)


def encode_clip(frames: Iterable[Frame], duration_s: float) -> bytes:
    """H.264 in MP4, which anyone can watch before sending it. The first frame must be at 0."""
    rate = round(max(_AIM_BITS / max(duration_s, 1.0), _LEAST_BITS_PER_S))
    options = {
        "preset": "veryfast",
        "crf": str(_QUALITY),
        "maxrate": str(rate),
        "bufsize": str(rate),
        "bf": "0",
    }
    content = io.BytesIO()
    with av.open(content, "w", "mp4") as container:
        video = Mp4(container, _NOMINAL_FPS, options, keeps_colours=True)
        for frame in frames:
            video.add(frame, frame.t)
        video.finish()
    return content.getvalue()


def decode_clip(content: bytes) -> Iterator[Frame]:
    """Reads a clip from memory, and only as what `encode_clip` writes, since it may be a stranger's."""
    limits = {"max_pixels": str(math.prod(LARGEST_VIDEO_PX))}
    only = {"codec_whitelist": "h264", "protocol_whitelist": "none"}
    last_t = -1.0
    try:
        with open_input(io.BytesIO(content), "mp4", options=limits, container_options=only) as container:
            streams = container.streams.video
            codec = streams[0].codec_context if streams else None
            if codec is None or codec.name != "h264":
                raise InputError("Its clip is not H.264 video.")
            codec.thread_count, codec.options = 1, limits
            for count, picture in enumerate(container.decode(streams[0])):
                if picture.pts is None or picture.time <= last_t:
                    raise InputError("Its clip's frames are out of order.")
                if count >= MOST_FRAMES or picture.time > LONGEST_S:
                    raise InputError("Its clip is too long.")
                last_t = picture.time
                yield to_frame(picture, last_t, Treatment())
    except av.FFmpegError as error:
        raise InputError("Its clip is damaged, or is not an MP4.") from error
    if last_t < 0:
        raise InputError("Its clip has no pictures.")
