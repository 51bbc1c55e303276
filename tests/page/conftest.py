import shutil
from pathlib import Path

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.page.rig import CHROMIUM_FLAGS, PATIENCE_MS, Phones

ADVICE = "On Debian: sudo apt install chromium-headless-shell"
CHROMIUMS = ("chromium-headless-shell", "chromium", "chromium-browser")
"""The first is the same engine without the windows and toolbars, which the others build for every phone."""
H264 = 'video/mp4; codecs="avc1.42E01E"'


@pytest.fixture(scope="module")
def browser():
    """The Chromium that is on PATH, or else the one that `make test` fetches."""
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        on_path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
        chromium = on_path or playwright.chromium.executable_path
        if not Path(chromium).exists():
            pytest.skip(f"The browser tests need Chromium. {ADVICE}")
        try:
            browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)
        except Error as error:
            pytest.skip(f"{chromium} would not start ({error.message.splitlines()[0]}). {ADVICE}")
        with browser.new_page() as page:
            # Some of Playwright's builds leave it out.
            if not page.evaluate("type => document.createElement('video').canPlayType(type)", H264):
                pytest.skip(f"{chromium} cannot play H.264, which the report's films are in. {ADVICE}")
        yield browser


@pytest.fixture
def phones(browser):
    phones = Phones(browser)
    yield phones
    phones.close()
    assert phones.complaints == []
