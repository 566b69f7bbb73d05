import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest

from ingest.retrieval.indexing import drain_outbox
from tests.ingest.factories import create_recording
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.browser

LISTENER_COUNT = 40  # More than any default thread pool has workers.


def test_a_search_is_answered_while_many_listeners_have_stopped_reading(page, portal_url, server):
    recording = attach_audio(create_recording("roob"), 3600)
    drain_outbox()
    request = f"GET {recording.get_absolute_url()}audio.mp3 HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()

    with ExitStack() as stack:
        for _index in range(LISTENER_COUNT):
            listener = stack.enter_context(
                socket.create_connection(("127.0.0.1", urlsplit(portal_url).port), 30)
            )
            listener.sendall(request)
            assert listener.recv(12) == b"HTTP/1.1 200"

        page.goto("/search/?q=roob")

        assert page.locator(".hit-link").count() == 1
        assert len(server.server_state.tasks) >= LISTENER_COUNT
