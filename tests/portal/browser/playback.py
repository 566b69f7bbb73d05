"""Observes the page's audio element."""

from tests.portal.processes import wait_until

TIMEOUT = 30


def click_and_measure_start(page, locator):
    """Click, wait until the audio advances, and return the element's time from which it played."""
    page.evaluate("""() => {
        window.hasMoved = false;
        for (const type of ["seeked", "loadeddata"]) {
            document.querySelector("audio").addEventListener(type, () => { window.hasMoved = true; });
        }
    }""")
    locator.click()
    wait_until(lambda: page.evaluate("window.hasMoved"), timeout=TIMEOUT)
    return measure_start(page)


def measure_start(page):
    """Wait until the audio has played for a moment, and return the start of that run."""
    # Unlike currentTime, the played range does not depend on scheduling delays.
    script = """audio => {
        const {played, currentTime} = audio;
        for (let index = 0; index < played.length; index++) {
            const start = played.start(index);
            if (start + 0.2 < currentTime && currentTime <= played.end(index) + 0.01) return [start];
        }
    }"""
    return wait_until(lambda: page.locator(".player audio").evaluate(script), timeout=TIMEOUT)[0]


def read_audio_property(page, name):
    return page.locator(".player audio").evaluate(f"audio => audio.{name}")


def wait_for_time(page, start, end):
    wait_until(lambda: start <= read_audio_property(page, "currentTime") <= end, timeout=TIMEOUT)
