import shutil

import pytest

# Chromium otherwise contacts its vendor's servers at every start.
CHROMIUM_ARGUMENTS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, because Django refuses database access while Playwright's event loop runs."""
    from playwright.sync_api import sync_playwright

    executable_path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert executable_path, "the browser tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable_path, args=CHROMIUM_ARGUMENTS)


@pytest.fixture
def page(browser):
    """Fails the test on a script error or a Content-Security-Policy violation."""
    errors = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", errors.append)
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        yield page
    assert errors == []
