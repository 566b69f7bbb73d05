"""A Chromium page on a server that runs inside the test process, so that a test seeds it through the ORM."""

import shutil
import socket
import threading

import pytest
import uvicorn
from django.conf import settings
from django.test import Client

from ingest.models import Role, User
from tests.portal.processes import wait_until

# Chromium otherwise contacts its vendor's servers at every start.
CHROMIUM_ARGUMENTS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    """Module-scoped, because async_to_sync fails in other tests while Playwright's event loop runs."""
    from playwright.sync_api import sync_playwright

    executable_path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert executable_path, "the browser tests need chromium on PATH"
    with pytest.MonkeyPatch.context() as monkeypatch, sync_playwright() as playwright:
        # Django otherwise refuses database access from the thread of Playwright's event loop.
        monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=executable_path, args=CHROMIUM_ARGUMENTS)


@pytest.fixture(scope="session")
def server():
    """It has no worker: a test calls drain_outbox() and runs jobs itself."""
    from asr.spotting import compile_spotting
    from portal.asgi import application

    compile_spotting()  # With a cold cache it would outlast the first page's timeout.
    server = uvicorn.Server(uvicorn.Config(application, lifespan="off", ws="none", log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        wait_until(lambda: server.started)
        yield server
        server.should_exit = True
        thread.join()


@pytest.fixture
def portal_url(server, archive):
    """The origin of the server, whose archive is empty."""
    yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    wait_until(lambda: not server.server_state.tasks, timeout=30)


@pytest.fixture
def open_page(browser, portal_url):
    """Returns a function that opens a page in a new context, given Browser.new_context's options.

    A script error or a Content-Security-Policy violation fails the test.
    """
    errors, contexts = [], []

    def open_page_with_options(**options):
        contexts.append(browser.new_context(base_url=portal_url, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Security Policy" in message.text and errors.append(message.text))
        return page

    yield open_page_with_options
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def log_in(portal_url):
    """Returns a function that gives a page the session of a new user, and returns that user."""

    def log_in_with_role(page, role=Role.LIBRARIAN):
        user = User.objects.get_or_create(username=str(role), role=role)[0]
        client = Client()
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": portal_url}])
        return user

    return log_in_with_role
