import re
import shutil
import wave

import numpy as np
import pytest

from ingest.jobs.worker import Worker
from ingest.models import Job, Recording, Upload
from ingest.uploads.receiving import read_offsets
from tests.ingest.media import write_transcribed_speech, write_wav
from tests.portal.browser.accessibility import assert_accessible
from tests.portal.browser.conftest import CHROMIUM_ARGUMENTS

pytestmark = pytest.mark.browser
RATE = 44100  # Chromium's fake device has this rate and two channels.
CHUNK_URL = re.compile(r"/transfer/\?")


@pytest.fixture(scope="module")
def tape(tmp_path_factory):
    """Noise, so that any lost or repeated sample shows. It clips on the left from 1 s to 1.2 s."""
    waveform = 0.1 * np.random.default_rng(0).standard_normal((120 * RATE, 2))
    waveform[RATE : round(1.2 * RATE), 0] *= 20
    return write_wav(tmp_path_factory.mktemp("tape") / "tape.wav", waveform.clip(-1, 1), RATE)


@pytest.fixture(scope="module")
def browser(browser, tape):
    arguments = [
        *CHROMIUM_ARGUMENTS,
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        f"--use-file-for-fake-audio-capture={tape}",
        "--host-resolver-rules=MAP archive.test 127.0.0.1",
        "--no-proxy-server",
    ]
    executable_path = shutil.which("chromium") or shutil.which("chromium-browser")
    return browser.browser_type.launch(executable_path=executable_path, args=arguments)


def store_uploads():
    with Worker() as worker:
        for job in Job.objects.filter(kind="store_upload"):
            assert worker.complete_job(job.pk, lambda fraction: None).error == ""


def wait_until_saved(page, seconds):
    page.locator("#saved-time", has_text=re.compile(f"0:(0[{seconds}-9]|[1-5])")).wait_for()


def start_capture(page):
    page.goto("/staff/upload/capture/")
    page.fill("[name=name]", "K7")
    page.select_option("[name=side]", "A")
    page.click("#open-button")
    page.click("#record-button")


def test_an_upload_survives_a_dropped_link_and_a_reload(page, log_in, tmp_path):
    path = write_transcribed_speech(tmp_path / "tape.wav", duration=60)
    sent_offsets, is_link_up = [], False

    def drop_chunks(route):
        offset = int(route.request.url.rpartition("=")[2])
        sent_offsets.append(offset)
        if offset == 0 or is_link_up:
            route.continue_()
        else:
            route.abort()

    log_in(page)
    page.route(CHUNK_URL, drop_chunks)
    page.on("dialog", lambda dialog: dialog.accept())
    for _ in range(2):
        page.goto("/staff/upload/")
        page.set_input_files("#file-input", [path, path.with_suffix(".vtt")])
        assert_accessible(page)
        page.click("#upload-button")
        page.get_by_text("The connection is lost").wait_for()
    is_link_up = True
    page.locator("#upload-done").wait_for()
    store_uploads()

    recording = Recording.objects.get()
    assert sent_offsets.count(0) == 2  # Once per file.
    assert recording.masters.get().path.read_bytes() == path.read_bytes()
    assert recording.passages.get().text == "roob ayaa da'ay"
    page.locator("#recent-uploads").get_by_role("link", name="tape").wait_for()


def test_a_capture_has_the_devices_samples_across_a_dropped_link(page, log_in, tape):
    log_in(page)
    start_capture(page)
    wait_until_saved(page, 2)
    assert page.locator("meter").count() == 2
    assert -15 < page.locator("meter").last.evaluate("meter => meter.value") < -3
    page.context.set_offline(True)
    page.get_by_text("The connection is lost").wait_for()
    page.wait_for_timeout(1500)
    page.click("#stop-button")
    page.context.set_offline(False)
    page.locator("#capture-done").wait_for()
    store_uploads()

    assert_accessible(page)
    master = Recording.objects.get().masters.get()
    assert (master.side_number, master.sample_rate, master.channel_count) == (1, RATE, 2)
    assert page.inner_text("#capture-time") == f"0:{int(master.duration):02}"
    with wave.open(str(master.path)) as captured_file, wave.open(str(tape)) as tape_file:
        samples = np.frombuffer(captured_file.readframes(-1), np.uint8).reshape(-1, 3)
        expected_content = tape_file.readframes(tape_file.getnframes())
    captured = np.pad(samples, ((0, 0), (1, 0))).view("<i4")[:, 0] / 2**31
    # Chromium divides positive 16-bit samples by 32767 and negative ones by 32768.
    content = np.rint(captured * np.where(captured > 0, 32767, 32768)).astype("<i2").tobytes()
    # On a busy computer the fake device itself skips buffers, so parts are compared.
    parts = [content[offset : offset + 400] for offset in range(0, len(content) - 400, 40_000)]
    offsets = [offset for part in parts if any(part) and (offset := expected_content.find(part)) >= 0]
    assert len(offsets) > 0.7 * len(parts)
    assert offsets == sorted(set(offsets))


def test_clipping_shows_a_warning_and_a_closed_tab_leaves_its_audio(open_page, log_in):
    page = open_page()
    log_in(page)
    page.goto("/staff/upload/capture/")
    page.click("#open-button")
    page.get_by_text("The input is clipping").wait_for()
    start_capture(page)
    wait_until_saved(page, 2)

    page.close()

    assert read_offsets(Upload.objects.get())[0] > 2 * RATE * 6
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("portal.staff.uploads.pages.INTERRUPTION_DELAY", 0)
        page = open_page()
        log_in(page)
        page.goto("/staff/upload/capture/")
        with page.expect_navigation():
            page.get_by_role("button", name="Add to the archive").click()
    store_uploads()
    assert Recording.objects.get().duration >= 2


def test_plain_http_is_told_that_capture_needs_localhost_or_https(page, log_in, portal_url, settings):
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "archive.test"]
    url = portal_url.replace("127.0.0.1", "archive.test")
    log_in(page)
    page.context.add_cookies(
        [{"name": c["name"], "value": c["value"], "url": url} for c in page.context.cookies()]
    )

    page.goto(f"{url}/staff/upload/capture/")

    assert "localhost or over HTTPS" in page.inner_text("#insecure-notice")
    assert page.locator("#insecure-notice").is_visible()
    assert page.locator("#capture-form").is_hidden()
