"""A computer-vision referee for Subbuteo table football and table rugby.

The public Python API is what this file names. Everything in the subpackages may change without notice.
"""

from typing import TYPE_CHECKING

from referee.errors import InputError

if TYPE_CHECKING:
    from referee.api import Match, calibrate_table, league_tables, open_match, review_video
    from referee.api import MatchCall as Call

__version__ = "0.1.0"

__all__ = [
    "Call",
    "InputError",
    "Match",
    "__version__",
    "calibrate_table",
    "league_tables",
    "open_match",
    "review_video",
]


def __getattr__(name: str) -> object:
    """The API is loaded when it is first used, so that the command starts at once."""
    if name not in __all__:
        raise AttributeError(f"module 'referee' has no attribute '{name}'")
    from referee import api

    return api.MatchCall if name == "Call" else getattr(api, name)
