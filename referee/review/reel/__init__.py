"""A match's pictures: a small film of all of it, and a close-up and a slow clip of each call."""

from referee.review.reel.completing import complete_reel, reel_from
from referee.review.reel.listing import check_room_for_reel, read_reel
from referee.review.reel.maker import ReelMaker, making_reel
from referee.review.reel.reel import MEDIA, Clip, Film, Reel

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
