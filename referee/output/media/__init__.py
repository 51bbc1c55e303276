"""A match's pictures: a small film of all of it, and a close-up and a slow clip of each call."""

from referee.output.media.completing import complete_reel, reel_from
from referee.output.media.maker import ReelMaker, making_reel
from referee.store.reel import MEDIA, Clip, Film, Reel, check_room_for_reel, read_reel

__all__ = [
    "MEDIA",
    "Clip",
    "Film",
    "Reel",
    "ReelMaker",
    "check_room_for_reel",
    "complete_reel",
    "making_reel",
    "read_reel",
    "reel_from",
]
