"""The page: an HTTP server on the players' own network, which shows the match and takes their word."""

from referee.web.pairing import Invitation, Noticeboard
from referee.web.server import Served, serving

__all__ = ["Invitation", "Noticeboard", "Served", "serving"]
