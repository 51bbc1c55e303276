"""`referee serve`, which is also how `referee matches open` shows a match."""

import io
import sys
import threading
import time
import webbrowser
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import quote

import segno

from referee.app.library import OUTSIDE, Library
from referee.app.live.signals import Warnings
from referee.cli.terminal import say, warn
from referee.store.layout import fits_an_address
from referee.store.settings import Home
from referee.web.pairing import Pairing
from referee.web.server import serving

QUIET_MODULES = 2
"""The blank border. Half of what the standard asks, which phones read, so that it all fits in 24 lines."""


def run_serve(home: Home, host: str, port: int, match: Path | None = None) -> None:
    """Until Ctrl-C. The home is not occupied, so a live referee may be using it too.

    `match` is any match folder, at which a browser is opened.
    """
    home.prepare()
    name = match and _name_in(home, match)
    page = f"/matches/{quote(name)}/" if name else None
    notices = TerminalNotices(has_scoreboard=False)
    with closing(Library(home, Warnings(warn), outside=match if name == OUTSIDE else None)) as library:
        if name:
            library.history(name)  # A record that cannot be read is reported here, and not in a browser.
        with serving(library, host, port, notices, page) as served, suppress(KeyboardInterrupt):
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


class TerminalNotices:
    """A `Noticeboard`. Anything but a terminal is a log, which others may read, so it gets no secret."""

    def __init__(self, has_scoreboard: bool = True) -> None:
        self._is_terminal, self._has_scoreboard = sys.stdout.isatty(), has_scoreboard

    def invite(self, pairing: Pairing) -> None:
        if self._is_terminal:
            invitation = pairing.invitation()
            _draw(invitation.url)
            say("On a phone, scan this or open ", (invitation.url, "bold"))
            say("Or open ", (invitation.site, "bold"), " and give the code ", (invitation.code, "bold"))
        else:
            say(f"On a phone, open {pairing.site()} and ask for the code.")
            say(f"A link that needs no code is in {pairing.link_file}")
        if self._has_scoreboard:
            say(f"For a television: {pairing.site()}/tv")
            say(f"For a stream, as a browser source in OBS: {pairing.site()}/bar")

    def opening(self, pairing: Pairing, link: str) -> None:
        """A browser is being opened at `link`."""
        if self._is_terminal:
            say("If no browser opens, open ", (link, "bold"))
        else:
            say(f"Serving on {pairing.site()}. A link to the match is in {pairing.link_file}")

    def code(self, code: str) -> None:
        if self._is_terminal:
            say("The pairing code is ", (code, "bold"))

    def unpaired(self, pairing: Pairing) -> None:
        say("Every phone has been unpaired.")
        self.invite(pairing)


def _draw(url: str) -> None:
    """The blocks are the light squares, so the colours are given: a pale terminal would invert them."""
    drawing = io.StringIO()
    segno.make_qr(url).terminal(drawing, border=QUIET_MODULES, compact=True)
    for line in drawing.getvalue().splitlines():
        say((line, "bright_white on black"))
