"""Telling the players how to reach the page."""

import io
import sys

import segno

from referee.cli.terminal import say
from referee.web.pairing import Pairing

QUIET_MODULES = 2
"""The blank border. Half of what the standard asks, which phones read, so that it all fits in 24 lines."""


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
