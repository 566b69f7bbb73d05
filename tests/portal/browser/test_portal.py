import numpy as np
import pytest

from ingest.formats import write_transcript
from tests.ingest.factories import build_segment
from tests.ingest.media import write_speech, write_transcribed_speech, write_wav
from tests.portal.browser.playback import click_and_measure_start, read_audio_property
from tests.portal.processes import run_raadi, serve_portal, wait_until

pytestmark = pytest.mark.browser

SAMPLE_RATE = 8000
DURATION = 3700
WORD_START = 3650.5  # Of "kalluun", the only loud sound in the long recording.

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


def write_long_recording(path):
    waveform = np.tile(
        0.02 * np.sin(2 * np.pi * np.arange(20, dtype=np.float32) / 20), DURATION * SAMPLE_RATE // 20
    )
    waveform[round(WORD_START * SAMPLE_RATE) : round((WORD_START + 0.5) * SAMPLE_RATE)] *= 30
    segments = [
        build_segment("maanta kalluun badan" if start == 3650 else "warkii iyo roobkii xalay", start)
        for start in range(0, DURATION, 10)
    ]
    path.with_suffix(".json").write_text(write_transcript(segments, "json"), encoding="utf-8")
    return write_wav(path, waveform, SAMPLE_RATE)


@pytest.fixture(scope="module")
def home_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def url(tmp_path_factory, home_directory):
    directory = tmp_path_factory.mktemp("tapes")
    write_long_recording(directory / "Dheer.wav")
    write_speech(directory / "Gaaban.wav", duration=20)
    (directory / "Gaaban.vtt").write_text("00:02.000 --> 00:03.000\nkalluun\n", encoding="utf-8")
    run_raadi(home_directory, "ingest", directory, "--language", "so", "--publish")
    with serve_portal(home_directory) as (_, url):
        yield url


def locate_result(page, title):
    return page.locator(".result", has=page.get_by_role("heading", name=title))


def open_long_recording(page, url):
    page.goto(f"{url}/search/?q=kalluun")
    page.get_by_role("link", name="Dheer").click()
    page.wait_for_url("**/recordings/**")


def test_hits_play_in_place_from_just_before_the_word(page, url):
    page.goto(url)
    page.get_by_role("combobox").fill("kalluun")
    page.keyboard.press("Enter")
    page.wait_for_url(f"{url}/search/?q=kalluun")
    long_hit, short_hit = (locate_result(page, title).locator(".hit-link") for title in ("Dheer", "Gaaban"))

    assert click_and_measure_start(page, long_hit) == pytest.approx(WORD_START - 1, abs=0.05)
    assert click_and_measure_start(page, short_hit) == pytest.approx(1.0, abs=0.05)
    assert page.locator(".player-title").inner_text() == "Gaaban"
    short_hit.click()
    assert read_audio_property(page, "paused")
    assert page.url == f"{url}/search/?q=kalluun"


def test_the_word_is_audible_one_second_after_playback_starts_an_hour_into_a_recording(browser, url):
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()
        page.goto(f"{url}/search/?q=kalluun")
        page.evaluate(ONSET_METER)

        locate_result(page, "Dheer").locator(".hit-link").click()

        assert wait_until(lambda: page.evaluate("window.onset"), timeout=30) == pytest.approx(1.0, abs=0.1)


def test_a_hit_plays_without_javascript(browser, url):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{url}/search/?q=kalluun")

        locate_result(page, "Dheer").locator(".hit-link").click()

        wait_until(lambda: read_audio_property(page, "played.length"), timeout=30)
        assert read_audio_property(page, "played.start(0)") == pytest.approx(WORD_START - 1, abs=0.05)
        assert 0 < page.locator("#current mark").bounding_box()["y"] < page.viewport_size["height"]


def test_the_transcript_seeks_on_a_click_and_follows_until_the_reader_scrolls(page, url):
    open_long_recording(page, url)
    current_word = page.locator(".is-current")

    def is_current_word_visible():
        return 0 < page.evaluate("document.querySelector('.is-current').getBoundingClientRect().top") < 720

    def seek_to(seconds):
        page.locator("audio").evaluate("(audio, seconds) => { audio.currentTime = seconds; }", seconds)
        page.locator(f'.is-current[data-start="{seconds - 0.5:.2f}"]').wait_for()

    start = click_and_measure_start(page, page.locator('span[data-start="10.50"]'))
    assert 10.25 < start <= 10.5
    wait_until(lambda: current_word.inner_text() == "xalay", timeout=30)

    seek_to(2002)
    wait_until(is_current_word_visible, timeout=30)

    page.mouse.wheel(0, -100)
    follow_button = page.get_by_role("button", name="Follow the transcript")
    follow_button.wait_for()
    seek_to(502)
    assert not is_current_word_visible()
    follow_button.click()
    wait_until(is_current_word_visible, timeout=30)


def test_a_suggestion_is_chosen_with_the_keyboard(page, url):
    page.goto(url)
    page.get_by_role("combobox").fill("kall")
    page.get_by_role("option", name="kalluun").wait_for()

    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")

    page.wait_for_url(f"{url}/search/?q=kalluun")
    assert page.locator(".result").count() == 2


def test_pages_fit_a_narrow_screen(page, url):
    page.set_viewport_size({"width": 360, "height": 640})
    open_long_recording(page, url)

    for page_url in (page.url, url, f"{url}/search/?q=kalluun", f"{url}/search/?q={'a' * 200}"):
        page.goto(page_url)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, page_url


def test_a_hit_that_was_unpublished_meanwhile_shows_an_error(page, url, home_directory, tmp_path):
    path = write_transcribed_speech(tmp_path / "Sir.wav", "qarsoodi", seed=1)
    run_raadi(home_directory, "ingest", path, "--language", "so", "--publish")
    page.goto(f"{url}/search/?q=qarsoodi")
    run_raadi(home_directory, "unpublish", path)

    page.locator(".hit-link").click()

    page.get_by_text("The audio could not be loaded").wait_for()
    assert read_audio_property(page, "played.length") == 0
