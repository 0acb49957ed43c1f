import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from support import servers

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def chromium():
    """Playwright holds an event loop while it lives, which would break later tests' own."""
    program = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("site")


@pytest.fixture(scope="session")
def address(home):
    with servers.web_server({"CUELAG_HOME": str(home)}) as (address, _):
        yield address


@pytest.fixture
def page(chromium, address):
    """A page that must end with no console error, and no request to another site."""
    context = chromium.new_context(base_url=address)
    page, faults = context.new_page(), []
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on(
        "console",
        lambda m: m.type == "error" and "status of 4" not in m.text and faults.append(m.text),
    )
    page.on(
        "request", lambda r: r.url.startswith((address, "blob:", "data:")) or faults.append(r.url)
    )
    yield page
    context.close()
    assert faults == []
