import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from harness.server import Server
from harness.side_door import Site
from tests.browser import firefox

expect.set_options(timeout=20_000)


FIREFOX = os.environ.get("ORDINATE_FIREFOX")


@pytest.fixture(scope="session")
def program():
    if FIREFOX:
        return shutil.which(FIREFOX) or pytest.fail(f"ORDINATE_FIREFOX: no program {FIREFOX}")
    if path := os.environ.get("ORDINATE_CHROMIUM") or shutil.which("chromium"):
        return path
    refuse = pytest.fail if os.environ.get("ORDINATE_REQUIRE_BROWSER") == "1" else pytest.skip
    refuse("no Chromium: install it, or set ORDINATE_CHROMIUM to its path")


# Playwright's event loop must be gone before a test in another module touches the database.
# Firefox is slow to start, and a run in it holds browser tests only.
@pytest.fixture(scope="session" if FIREFOX else "module")
def browser(program):
    with sync_playwright() as playwright:
        if FIREFOX:
            yield firefox.launch(playwright, program)
        else:
            yield playwright.chromium.launch(
                executable_path=program, args=["--disable-background-networking", "--disable-quic"]
            )


@pytest.fixture(scope="session")
def site(program, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as server:
        site = Site(server)
        yield site
        site.close()


@pytest.fixture
def new_page(browser):
    """Opens a page in a fresh profile. Script errors, CSP reports and other hosts fail the test."""
    contexts, faults = [], []

    def note_request(request):
        if urlsplit(request.url).hostname not in (None, "127.0.0.1"):
            faults.append(request.url)

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        context.on("request", note_request)
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()
