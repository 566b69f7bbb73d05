"""Opens a manifest in Ramp, a third-party IIIF viewer, from another origin."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ingest.models import Chapter
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.chapters import replace_chapters
from ingest.transcripts.redactions import add_redaction
from tests.ingest.factories import create_recording
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.browser


@pytest.fixture
def viewer_url(pytestconfig):
    directory = pytestconfig.rootpath / ".cache" / "iiif-viewer" / "site"
    assert (directory / "index.html").is_file(), "run .ci/install-iiif-viewer first"
    handler = partial(SimpleHTTPRequestHandler, directory=directory)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_ramp_plays_a_manifest_and_shows_its_transcript_and_chapters(page, portal_url, viewer_url):
    lines = ["xalay roob badan", "sir qarsoon", "kalluun iyo badda"]
    recording = attach_audio(create_recording(*lines, collection="Wararka", date="1977"), 60.0)
    replace_chapters(recording, [Chapter(start=0.0, title="Sir"), Chapter(start=40.0, title="Gunaanad")])
    add_redaction(recording, 9.5, 12.0)
    drain_outbox()
    origins = (portal_url, viewer_url)
    page.route(lambda url: not url.startswith(origins), lambda route: route.abort())

    def wait_for_playback(start):
        page.wait_for_function(
            """start => {
                const {paused, currentTime} = document.querySelector("audio, video");
                return !paused && start + 0.2 < currentTime && currentTime < start + 9;
            }""",
            arg=start,
        )

    page.goto(f"{viewer_url}?manifest={portal_url}/iiif/recordings/{recording.public_id}/manifest.json")
    cues = page.get_by_test_id("transcript_text")
    cues.first.wait_for()
    assert cues.all_inner_texts() == [lines[0], lines[2]]
    assert "Wararka" in page.get_by_test_id("metadata-display").inner_text()
    page.locator(".vjs-play-control").click()
    wait_for_playback(0)
    page.get_by_text("Gunaanad").click()
    wait_for_playback(40)
    cues.last.click()
    wait_for_playback(20)
    page.get_by_label("Search the transcript").fill("kalluun")
    assert page.locator(".ramp--transcript_highlight").inner_text() == "kalluun"
    assert "Sir" not in page.locator("#viewer").inner_text()
