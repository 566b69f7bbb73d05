import pytest

from ingest.models import Chapter, Suggestion
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.chapters import replace_chapters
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

SIDE_DURATION = 1800
HIT_SEGMENT_STARTS = (100, 3000)


@pytest.fixture
def url(portal_url):
    """A recording on two sides, with a segment every ten seconds."""
    segments = [
        build_segment(
            "maanta kalluun badan" if start in HIT_SEGMENT_STARTS else "warkii iyo roobkii xalay", start
        )
        for start in range(0, 2 * SIDE_DURATION, 10)
    ]
    recording = create_recording(*segments, allows_download=True)
    attach_audio(attach_audio(recording, SIDE_DURATION), SIDE_DURATION)
    replace_chapters(recording, [Chapter(start=2500, title="Dekedda")])
    drain_outbox()
    return recording.get_absolute_url()


def is_current_word_visible(page):
    return page.evaluate("""() => {
        const top = document.querySelector(".is-current")?.getBoundingClientRect().top;
        return top > 0 && top < innerHeight;
    }""")


def test_the_transcript_seeks_on_a_click_and_follows_until_the_reader_scrolls(page, url):
    page.goto(url)
    row = page.locator('[data-words][data-start="10.00"]')

    def seek_to(seconds):
        page.locator("audio").evaluate("(audio, seconds) => { audio.currentTime = seconds; }", seconds)
        page.locator(f'#current[data-start="{seconds}.00"] .is-current').wait_for(state="attached")

    row.hover()
    assert click_and_measure_start(page, row.get_by_text("iyo")) == pytest.approx(10.35, abs=0.05)
    row.locator(".is-current", has_text="xalay").wait_for()

    seek_to(2000)
    wait_until(lambda: is_current_word_visible(page), timeout=30)

    page.mouse.wheel(0, -100)
    follow_button = page.get_by_role("button", name="Follow the transcript")
    follow_button.wait_for()
    seek_to(500)
    assert not is_current_word_visible(page)
    follow_button.click()
    wait_until(lambda: is_current_word_visible(page), timeout=30)


def test_a_tap_on_a_word_plays_it(open_page, url):
    page = open_page(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 900})
    page.goto(url)

    page.locator('[data-start="10.00"] p').tap(position={"x": 80, "y": 14})

    assert measure_start(page) == pytest.approx(10.35, abs=0.05)


def test_the_keyboard_searches_and_steps_through_hits(page, url):
    page.goto(url)
    page.keyboard.press("f")
    page.keyboard.type("kalluun\n")
    page.wait_for_url("**?q=kalluun")
    assert page.locator(".markers circle").count() == 2

    for key, time in (("n", 99.5), ("n", 2999.5), ("p", 99.5), ("l", 109.5)):
        page.keyboard.press(key)
        wait_for_time(page, time, time + 5)
    for key in "+k":
        page.keyboard.press(key)
    assert (read_audio_property(page, "playbackRate"), read_audio_property(page, "paused")) == (1.25, True)

    page.get_by_role("slider").press("Home")
    assert page.locator(".elapsed-time").inner_text() == "0:00"
    page.get_by_text("Keyboard shortcuts").press("Enter")
    page.get_by_label("Use these shortcuts").press("Space")
    page.keyboard.press("k")
    assert read_audio_property(page, "paused")


def test_a_chapter_and_the_waveform_seek(page, url):
    page.goto(url)

    assert click_and_measure_start(page, page.get_by_role("link", name="Dekedda")) == pytest.approx(
        2500, abs=0.05
    )
    assert click_and_measure_start(page, page.locator(".timeline")) == pytest.approx(SIDE_DURATION, abs=5)


def test_playback_continues_across_sides_and_requests_and_stops_at_the_end(page, url):
    page.goto(f"{url}#t={SIDE_DURATION - 16}")
    page.get_by_text("Transcript", exact=True).click()  # Browsers allow sound after a click.
    page.evaluate(
        "() => import(document.querySelector('[href$=\"/player.js\"]').href).then((player) => player.play())"
    )
    page.locator("audio").evaluate("audio => { audio.playbackRate = 8; }")

    wait_for_time(page, SIDE_DURATION + 2, SIDE_DURATION + 100)
    assert read_audio_property(page, "played.length") == 1

    page.get_by_role("slider").fill(str(2 * SIDE_DURATION - 1))
    wait_until(lambda: read_audio_property(page, "ended"), timeout=30)
    page.get_by_role("button", name="Play", exact=True).click()
    wait_for_time(page, 0.1, 60)


def test_selected_words_are_shared_as_a_range_that_plays_and_stops(open_page, url, portal_url):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto(url)
    page.evaluate("""() => {
        const text = document.querySelector('[data-start="20.00"] p').firstChild;
        getSelection().setBaseAndExtent(text, "warkii i".length, text, "warkii iyo roobkii".length);
    }""")

    page.get_by_role("link", name="Share and cite").click()
    page.get_by_role("button", name="Copy the link").click()
    page.get_by_text("Copied").wait_for()
    assert page.locator("blockquote").inner_text() == "iyo roobkii"
    assert page.evaluate("navigator.clipboard.readText()") == f"{portal_url}{url}#t=20.5,21.5"

    page.get_by_label("End (optional)").fill("0:22")
    page.keyboard.press("Enter")
    page.get_by_text("#t=20.5,22").first.wait_for()
    for name, expected_suffix in (("Download the clip", ".mp3"), ("BibTeX", ".bib")):
        with page.expect_download() as download:
            page.get_by_role("link", name=name).click()
        assert download.value.suggested_filename.endswith(expected_suffix)
    page.keyboard.press("Escape")

    page.goto(f"{url}#t=20.5,22")
    assert measure_start(page) == pytest.approx(20.5, abs=0.05)
    wait_until(lambda: read_audio_property(page, "paused"), timeout=30)
    assert read_audio_property(page, "currentTime") == pytest.approx(22, abs=0.5)


def test_the_embedded_player_plays_its_range_in_a_page_of_another_origin(page, url, portal_url, tmp_path):
    page.goto(f"{url}share/?t=3000,3002")
    host_path = tmp_path / "host.html"
    host_path.write_text(page.locator("#share-embed").inner_text(), encoding="utf-8")
    page.goto(host_path.as_uri())
    frame = page.frame_locator("iframe")

    frame.get_by_role("button", name="Play", exact=True).click()

    assert measure_start(frame) == pytest.approx(3000, abs=0.05)


def test_a_visitor_suggests_a_correction_while_the_recording_stays_open(page, url):
    page.goto(url)
    click_and_measure_start(page, page.get_by_role("link", name="1:40", exact=True))

    page.get_by_role("link", name="Suggest a correction").press("Enter")
    page.get_by_label("What is said at 1:40").fill("maanta kalluunka badan")
    page.get_by_role("button", name="Send for review").press("Enter")

    page.get_by_text("A librarian will review").wait_for()
    assert list(Suggestion.objects.values_list("start", "text")) == [(100, "maanta kalluunka badan")]
    assert page.url.endswith(url)
