"""One working day in the browser, against a real `raadi serve` with its worker."""

import numpy as np
import pytest

from tests.asr.tiny_model import SAMPLE_RATE, generate_bursts
from tests.ingest.media import write_wav
from tests.portal.processes import serve_portal, wait_until

pytestmark = pytest.mark.browser

PASSWORD = "geel-badan-1977"
TITLE = "Wareysi: badda iyo xeebta"
TIMEOUT = 180_000  # Milliseconds. The first decode compiles the beam search.


@pytest.fixture
def fresh_server(tmp_path, tiny_model):
    """Returns the server's URL and its set-up link."""
    with serve_portal(tmp_path / "served") as (process, url):
        yield url, process.stdout.readline().split()[-1]


def write_tape_and_catalog(directory):
    """Sound lasts from 0 to 5 s and from 15 to 20 s."""
    waveform = np.concatenate([generate_bursts(5), np.zeros(10 * SAMPLE_RATE), generate_bursts(5, seed=1)])
    catalog_path = directory / "catalog.csv"
    catalog_path.write_text(f"File;Title;Date;Language\nK7-0412.wav;{TITLE};4 mars 1978;Somali\n", "utf-8")
    return [write_wav(directory / "K7-0412.wav", waveform), catalog_path]


def correct_segment(page, segment, text):
    segment.click()
    page.fill("#segment-text", text)
    page.keyboard.press("Enter")
    page.wait_for_selector(f".segment:has-text('{text}')")
    page.wait_for_selector("#save-status[data-state=saved]")


def is_found(page, url, query):
    page.goto(url)
    page.locator("input[name=q]").fill(query)
    page.keyboard.press("Enter")
    page.wait_for_url("**/search/**")
    return TITLE in page.locator("main").inner_text()


def test_librarians_day(open_page, fresh_server, tmp_path):
    url, setup_url = fresh_server
    page, visitor = open_page(), open_page()
    page.set_default_timeout(TIMEOUT)

    page.goto(setup_url)
    page.get_by_label("Username").fill("librarian")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create account").click()
    page.get_by_role("button", name="Log out").click()
    page.get_by_label("Username").fill("librarian")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()

    page.get_by_role("link", name="Upload recordings").click()
    page.wait_for_load_state()
    page.set_input_files("#file-input", write_tape_and_catalog(tmp_path))
    page.click("#upload-button")
    page.wait_for_selector("#upload-done")

    # The list refreshes itself: the test never reloads it.
    page.get_by_role("link", name="Jobs").click()
    page.get_by_role("link", name="Finished").click()
    page.locator("tr", has_text="Transcription").get_by_role("link", name=TITLE).click()
    assert page.get_by_label("Date", exact=True).input_value() == "1978-03-04"
    recording_url = page.url

    page.get_by_role("link", name="Open the editor").click()
    page.wait_for_selector("#save-status[data-state=saved]")
    correct_segment(page, page.locator(".segment").first, "kalluun badan")
    correct_segment(page, page.locator(".segment").last, "qarsoodiga magaca")
    staff_search = page.context.new_page()
    wait_until(lambda: is_found(staff_search, url, "qarsoodiga"))
    assert not is_found(visitor, url, "kalluun")

    page.bring_to_front()
    page.click("#redactions-tab")
    page.fill("#redaction-start", "0:12")
    page.fill("#redaction-end", "0:20")
    page.get_by_role("button", name="Redact", exact=True).click()
    page.wait_for_selector(".withheld")

    page.goto(recording_url)
    page.get_by_label("Public: anyone").check()
    page.get_by_role("button", name="Save access").click()
    page.get_by_text("1 recording is updated").wait_for()
    history = page.locator("section", has_text="Full history").inner_text()
    assert all(
        text in history for text in ("Corrected the transcript", "Added a redaction", "Changed access")
    )

    wait_until(lambda: is_found(visitor, url, "kalluun"))
    visitor.get_by_role("link", name=TITLE).first.click()
    visitor.wait_for_url("**/recordings/**")
    assert "kalluun" in visitor.locator(".transcript").inner_text()
    assert "qarsoodiga" not in visitor.content()
    assert not is_found(visitor, url, "qarsoodiga")
