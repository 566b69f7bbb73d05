import pytest

from ingest.indexing import drain_outbox
from tests.ingest.factories import create_recording
from tests.portal.browser.accessibility import assert_accessible
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.browser


def test_pages(page, log_in):
    recording = attach_audio(create_recording("roob"), 3600)
    drain_outbox()
    log_in(page)
    for url in ("/so/", "/ar/search/?q=roob", recording.get_absolute_url() + "?t=5"):
        assert page.goto(url).status == 200
        assert_accessible(page)


def test_second(page):
    page.goto("/")
    page.get_by_text("No recording has").wait_for()
