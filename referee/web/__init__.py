"""The page: an HTTP server on the players' own network, which shows the match and takes their word."""

from referee.web.pairing import Noticeboard
from referee.web.server import RunningServer, serving

__all__ = ["Noticeboard", "RunningServer", "serving"]
