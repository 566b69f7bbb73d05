"""Observes the page's audio element."""

from tests.portal.processes import wait_until


def click_and_measure_start(page, locator):
    """Click, wait until the audio advances, and return the time from which it played."""
    page.evaluate("""() => {
        const audio = document.querySelector("audio");
        window.seekTime = null;
        audio.addEventListener("seeked", () => { window.seekTime = audio.currentTime; }, {once: true});
    }""")
    locator.click()
    wait_until(lambda: page.evaluate("window.seekTime !== null"), timeout=30)
    seek_time = page.evaluate("window.seekTime")
    wait_until(lambda: read_audio_property(page, "currentTime") > seek_time + 0.2, timeout=30)
    # Unlike the time read in the event handler, the played range does not depend on scheduling delays.
    return page.evaluate("""() => {
        const {played, currentTime} = document.querySelector("audio");
        const starts = Array.from({length: played.length}, (_, index) => played.start(index));
        return Math.max(...starts.filter((start) => start <= currentTime));
    }""")


def read_audio_property(page, name):
    return page.locator("audio").evaluate(f"audio => audio.{name}")
