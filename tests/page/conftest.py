import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.dark import in_the_dark
from tests.page.rig import CHROMIUM_FLAGS, PATIENCE_MS, Phones

__all__ = ["in_the_dark"]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.fail("The page is tested in Chromium, which is not on PATH. Try: sudo apt install chromium")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def phones(browser):
    phones = Phones(browser)
    yield phones
    phones.close()
    assert phones.complaints == []
