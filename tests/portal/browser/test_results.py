import pytest

from ingest.administration.publishing import set_access
from ingest.models import Access, HitJudgment
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.factories import build_segment, create_recording
from tests.portal.browser.playback import (
    click_and_measure_start,
    measure_start,
    read_audio_property,
    wait_for_time,
)
from tests.portal.processes import wait_until
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.browser

WORD_START = 3650.5  # Of "kalluun", the only loud sound in the long recording.
SEARCH_URL = "/search/?q=kalluun&sort=oldest"

# Reports how much quiet signal the element plays before the loud one. Digital silence is buffering.
ONSET_METER = """async () => {
    const source = `registerProcessor("meter", class extends AudioWorkletProcessor {
        count = 0;
        process([[samples = []]]) {
            for (const sample of samples) {
                if (Math.abs(sample) > 0.2) { this.port.postMessage(this.count / sampleRate); return false; }
                if (sample !== 0) this.count++;
            }
            return true;
        }
    })`;
    const context = new AudioContext();
    await context.audioWorklet.addModule(URL.createObjectURL(new Blob([source], {type: "text/javascript"})));
    const meter = new AudioWorkletNode(context, "meter");
    meter.port.onmessage = (event) => { window.onset = event.data; };
    context.createMediaElementSource(document.querySelector("audio")).connect(meter).connect(context.destination);
    addEventListener("click", () => context.resume(), true);
}"""


@pytest.fixture(autouse=True)
def long_recording(portal_url):
    recording = create_recording(build_segment("maanta kalluun badan", 3650), title="Dheer", date="1977")
    attach_audio(recording, 3700, loud_times=[WORD_START])
    attach_audio(
        create_recording(build_segment("kalluun", 2), title="Gaaban", date="1985", subjects=["Badda"]), 20
    )
    drain_outbox()
    return recording


def test_hits_play_in_place_from_just_before_the_word(page):
    page.goto("/")
    page.get_by_role("combobox").fill("kalluun")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Oldest").click()
    page.wait_for_url(SEARCH_URL)
    long_hit, short_hit = page.locator(".hit-link").all()

    assert click_and_measure_start(page, long_hit) == pytest.approx(WORD_START - 1, abs=0.05)
    assert click_and_measure_start(page, short_hit) == pytest.approx(1.0, abs=0.05)
    assert (
        page.locator(".player-title").inner_text()
        == page.evaluate("navigator.mediaSession.metadata.title")
        == "Gaaban"
    )
    short_hit.click()
    assert read_audio_property(page, "paused")
    assert page.url.endswith(SEARCH_URL)


@pytest.mark.parametrize("has_media_source", [True, False])
def test_the_word_is_audible_one_second_after_playback_starts_an_hour_into_a_recording(
    open_page, has_media_source
):
    page = open_page(bypass_csp=True)
    if not has_media_source:
        page.add_init_script("delete window.MediaSource")
    page.goto(SEARCH_URL)
    page.evaluate(ONSET_METER)

    page.locator(".hit-link").first.click()

    assert wait_until(lambda: page.evaluate("window.onset"), timeout=30) == pytest.approx(1.0, abs=0.1)
    assert page.locator(".elapsed-time").inner_text().startswith("1:00:")


def test_a_hit_plays_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto(SEARCH_URL)

    page.locator(".hit-link").first.click()

    assert measure_start(page) == 0
    assert read_audio_property(page, "duration") == pytest.approx(3700 - (WORD_START - 1), abs=0.1)
    assert 0 < page.locator("#current mark").bounding_box()["y"] < page.viewport_size["height"]
    assert not page.get_by_role("button", name="Play").is_visible()


def test_play_all_goes_through_the_hits_and_then_stops(page):
    page.goto(SEARCH_URL)
    button = page.get_by_role("button", name="Play all matches")

    assert click_and_measure_start(page, button) == pytest.approx(WORD_START - 1, abs=0.05)
    page.get_by_label("Speed").select_option("2")

    wait_for_time(page, 1, 5)
    assert read_audio_property(page, "playbackRate") == 2
    page.locator('.play-all[aria-pressed="false"]').wait_for()
    assert read_audio_property(page, "paused")
    assert read_audio_property(page, "currentTime") == pytest.approx(4.5, abs=1)


def test_completions_facets_the_histogram_and_the_export_work_by_keyboard(page):
    page.goto("/")
    page.get_by_role("combobox").fill("kall")
    page.get_by_role("option", name="kalluun").wait_for()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_role("heading", name="2 recordings for").wait_for()

    page.get_by_role("link", name="1977: 1 recording").press("Enter")
    page.get_by_role("heading", name="1 recording for").wait_for()
    page.get_by_role("link", name="Remove filter: 1977").press("Enter")
    page.get_by_role("link", name="Badda").press("Enter")
    page.wait_for_url("**subject=Badda")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").press("Enter")

    content = download.value.path().read_text(encoding="utf-8")
    assert "Gaaban" in content and "Dheer" not in content


def test_a_failed_request_is_retried(page):
    page.goto(SEARCH_URL)
    page.route("**/audio.mp3*", lambda route: route.abort(), times=1)

    assert click_and_measure_start(page, page.locator(".hit-link").first) == pytest.approx(
        WORD_START - 1, abs=0.05
    )


def test_a_hit_that_was_unpublished_meanwhile_shows_an_error(page, long_recording):
    page.goto(SEARCH_URL)
    set_access([long_recording], Access.PRIVATE)

    page.locator(".hit-link").first.click()

    page.get_by_text("The audio could not be loaded").wait_for()
    assert read_audio_property(page, "played.length") == 0


def test_a_librarian_rejects_a_hit_while_it_keeps_playing(page, log_in):
    log_in(page)
    page.goto(SEARCH_URL)
    click_and_measure_start(page, page.locator(".hit-link").first)

    page.get_by_role("button", name="Reject").first.click()

    page.get_by_text("Match rejected").wait_for()
    assert not read_audio_property(page, "paused")
    assert list(HitJudgment.objects.values_list("start", "is_correct")) == [(WORD_START, False)]
    page.reload()
    assert page.locator(".result h2").all_inner_texts() == ["Gaaban"]
