"""The matches that are kept: listing, adding and removing them, and the long jobs that make them."""

from referee.library.matches import Library
from referee.library.records import InPlayError
from referee.library.rivalry import Rivalry, head_to_head
from referee.library.summary import Entrant, Result, Summary
from referee.library.summing_up import summary_of
from referee.library.uploads import Upload

__all__ = [
    "Entrant",
    "InPlayError",
    "Library",
    "Result",
    "Rivalry",
    "Summary",
    "Upload",
    "head_to_head",
    "summary_of",
]
