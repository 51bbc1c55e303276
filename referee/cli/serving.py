"""`referee serve`, which is also how `referee matches open` shows a match."""

import threading
import time
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

from referee.cli.inviting import TerminalNotices
from referee.cli.terminal import say, warn
from referee.library.names import fits_an_address
from referee.live.home import Home
from referee.live.shelf import OUTSIDE, Shelf
from referee.live.signals import Warnings
from referee.web import serving


def run_serve(home: Home, host: str, port: int, match: Path | None = None) -> None:
    """Until Ctrl-C. The home is not occupied, so a live referee may be using it too.

    `match` is any match folder, at which a browser is opened.
    """
    home.prepare()
    name = match and _name_in(home, match)
    page = f"/matches/{quote(name)}/" if name else None
    notices = TerminalNotices(has_scoreboard=False)
    with closing(Shelf(home, Warnings(warn), outside=match if name == OUTSIDE else None)) as shelf:
        if name:
            shelf.account(name)  # A record that cannot be read is reported here, and not in a browser.
        with serving(shelf, host, port, notices, page) as served, suppress(KeyboardInterrupt):
            if name:
                link = served.pairing.owners_link()
                notices.opening(served.pairing, link)
                # Some browsers keep their caller waiting until they are closed.
                threading.Thread(target=webbrowser.open, args=(link,), name="browser", daemon=True).start()
            else:
                notices.invite(served.pairing)
            _wait_for_ctrl_c()


def _wait_for_ctrl_c() -> None:
    """On Windows, it interrupts a sleep but not a wait for an event."""
    say("Press Ctrl-C to stop.")
    while True:
        time.sleep(60)


def _name_in(home: Home, match: Path) -> str:
    place = match.resolve()
    is_listed = place.parent == home.matches.resolve() and fits_an_address(place.name)
    return place.name if is_listed and not place.name.startswith(".") else OUTSIDE
