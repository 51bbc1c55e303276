"""A real `referee live` process, and phones to point at it."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.samples import FOOTAGE

PHONE = {"viewport": {"width": 390, "height": 750}, "is_mobile": True, "has_touch": True}
PATIENCE_MS = 90_000
"""Only a failing test waits this long."""
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class LiveReferee:
    """`referee live`, playing a sample clip in a process of its own."""

    def __init__(self, clip, home, *flags):
        self.clip, self.home, self.port, self._flags = FOOTAGE / clip, home, 0, flags
        self.measures = json.loads((self.clip.parent / "measures.json").read_text())

    def start(self):
        """Starts it, on the same port as before, if it has run before."""
        command = [sys.executable, "-u", "-c", "from referee.cli import main; main()", "live"]
        command += ["--source", self.clip, "--hold", "--home", self.home, *self._flags]
        command += ["--host", "127.0.0.1", "--port", str(self.port)]
        self._process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        said = []
        for line in self._process.stdout:
            said.append(line)
            if address := re.search(r"http://127\.0\.0\.1:(\d+)", line):
                self.url, self.port = address[0], int(address[1])
                # A full pipe would stop the referee.
                self._said = ThreadPoolExecutor(1).submit(self._process.communicate)
                return
        raise AssertionError(f"The referee did not start:\n{''.join(said)}")

    def kill(self):
        self._process.kill()
        said, _ = self._said.result()
        assert "Traceback" not in said, said

    @property
    def link(self):
        return (self.home / "pairing" / "link.txt").read_text().strip()


class Phones:
    """Browser windows, each with its own cookies. Whatever their consoles complain of is kept."""

    def __init__(self, browser):
        self._browser, self._contexts, self.complaints = browser, [], []

    def open(self, url, device=PHONE):
        context = self._browser.new_context(**device)
        self._contexts.append(context)
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", self._hear)
        page.goto(url)
        return page

    def close(self):
        for context in self._contexts:
            context.close()

    def _hear(self, message):
        # Chromium itself logs each refusal and lost connection, and the tests bring those about.
        provoked = re.search(r"status of (400|401|403|409|503)|net::ERR_|^WebSocket connection", message.text)
        gone = "/api/calls/" in message.location["url"]
        if message.type == "error" and not provoked and not gone:
            self.complaints.append(f"{message.text} ({message.location['url']})")


def show_more_measurements(page):
    if page.get_by_label("Width", exact=True).is_hidden():
        page.get_by_text("More measurements").tap()


def fill_in_sizes(page, measures):
    show_more_measurements(page)
    for label in ("Length", "Width", "Camera height"):
        page.get_by_label(label, exact=True).fill(str(measures[label.lower().replace(" ", "-")]))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).tap()


def go_to(page, name):
    follow(page.get_by_role("link", name=name, exact=True))


def follow(link):
    """Waits for the next page's scripts, since its controls can be seen before anything listens to them."""
    # A tap does not wait for the page that it asks for, so the old one would pass for loaded.
    path = link.evaluate("each => (each.closest('a').target ? location : each.closest('a')).pathname")
    link.tap()
    link.page.wait_for_url(lambda url: urlsplit(url).path == path, wait_until="domcontentloaded")


def type_measures(page, measures):
    go_to(page, "Table")
    expect(page.get_by_alt_text("What the camera sees")).to_be_visible()
    show_more_measurements(page)
    page.get_by_label(measures["game"].capitalize(), exact=True).first.check()
    fill_in_sizes(page, measures)


def points(page):
    return page.locator(".scoreboard .points")


def more(page, *names):
    for name in ("More", *names):
        press(page, name)
