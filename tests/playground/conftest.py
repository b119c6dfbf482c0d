import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

# Generous, as a busy machine speaks slowly.
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.fail("these tests need `chromium` on the PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[offline])


@pytest.fixture
def page(browser, api):
    """Fails its test if a script throws, the page's own policy blocks it, or it asks another host."""
    faults = []
    with browser.new_context(base_url=api.url, viewport={"width": 1120, "height": 700}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda asked: asked.url.startswith((api.url, "data:")) or faults.append(asked.url))
        yield page
    assert not faults
