"""A match's pictures: a small film of all of it, and a close-up and a slow clip of each call."""

from referee.output.media.completing import complete_reel, reel_from
from referee.output.media.maker import ReelMaker, making_reel

__all__ = ["ReelMaker", "complete_reel", "making_reel", "reel_from"]
