"""Times the public pages, on the server and in Chromium, with a 3-hour recording and 10,000 catalog records.

Run it as `python -m benchmarks.portal DATA_DIRECTORY`. It needs chromium on PATH.
"""

import argparse
import itertools
import os
import random
import shutil
import statistics
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

from portal.bootstrap import open_archive
from tests.portal.processes import serve_portal, wait_until

DURATION = 3 * 3600
SEGMENT_DURATION, SEGMENT_WORD_COUNT = 3.6, 10  # 30,000 words.
UNCERTAIN_WORD_SHARE = 0.3
RARE_WORD, RARE_WORD_SEGMENTS = "gunaanad", (3, 1500, 2990)
COMMON_WORD = "dowladda"
SHORT_RECORDING_COUNT = 100
RECORD_COUNT = 10_000
SAMPLE_COUNT = 5
SLOW_LINK = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
# Milliseconds from the start of navigation until a click on a word has been handled.
INTERACTION_SCRIPT = """async () => {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    document.querySelector(".transcript a").click();
    if (!document.querySelector("#current")) throw new Error("the transcript did not handle the click");
    return performance.now();
}"""
FRAME_COUNT = 200
SCROLL_SCRIPT = """async (frameCount) => {
    const durations = [];
    for (let previous = performance.now(); durations.length < frameCount; ) {
        scrollBy(0, 100);
        await new Promise(requestAnimationFrame);
        durations.push(performance.now() - previous);
        previous = performance.now();
    }
    return durations;
}"""


def build_archive(text_path: Path) -> str:
    """Return the long recording's public id."""
    open_archive()
    from ingest.description.cataloging import create_recordings
    from ingest.description.metadata import Metadata
    from ingest.models import Access, Recording
    from ingest.retrieval.indexing import drain_outbox
    from tests.ingest.factories import build_segment, create_recording
    from tests.portal.tones import attach_audio

    generator = random.Random(0)
    words = itertools.cycle(text_path.read_text(encoding="utf-8").split())
    segments = []
    for index in range(round(DURATION / SEGMENT_DURATION)):
        texts = list(itertools.islice(words, SEGMENT_WORD_COUNT))
        texts[5] = RARE_WORD if index in RARE_WORD_SEGMENTS else texts[5]
        segment = build_segment(
            " ".join(texts), index * SEGMENT_DURATION, speaker=f"S{index // 20 % 3}", word_duration=0.35
        )
        timed_words = (
            replace(
                word,
                start=word.start + generator.uniform(0, 0.2),
                confidence=0.3
                if generator.random() < UNCERTAIN_WORD_SHARE and word.text != RARE_WORD
                else 1.0,
            )
            for word in segment.words
        )
        segments.append(replace(segment, words=tuple(timed_words)))
    create_recordings(
        [
            Metadata(
                title=f"Record {index}",
                date=str(1950 + index % 60),
                collection=f"Collection {index % 30}",
                subjects=(f"Subject {index % 900}",),
                places=(f"Place {index % 70}",),
            )
            for index in range(RECORD_COUNT)
        ],
        None,
    )
    Recording.objects.update(access=Access.PUBLIC)
    for index in range(SHORT_RECORDING_COUNT):
        texts = [
            f"{' '.join(itertools.islice(words, 9))} {COMMON_WORD} {' '.join(itertools.islice(words, 9))}"
            for _ in range(30)
        ]
        create_recording(
            *texts,
            title=f"Warka {index}",
            date=str(1950 + index % 60),
            collection=f"Collection {index % 30}",
            subjects=[f"Subject {index}"],
        )
    recording = attach_audio(create_recording(*segments, transcript_status="machine"), DURATION)
    drain_outbox()
    return recording.public_id


def report_requests(server: psutil.Process, url: str, public_id: str) -> None:
    paths = [
        "/",
        f"/search/?q={COMMON_WORD}",
        f"/search/results.csv?q={COMMON_WORD}",
        "/browse/",
        "/browse/subject/",
        "/sitemap-1.xml",
    ]
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for path in (*paths, f"/recordings/{public_id}/"):
            byte_count = client.get(path).raise_for_status().num_bytes_downloaded
            initial_cpu_time = sum(server.cpu_times()[:2])
            duration = statistics.median(
                client.get(path).elapsed.total_seconds() for _ in range(SAMPLE_COUNT)
            )
            cpu_time = (sum(server.cpu_times()[:2]) - initial_cpu_time) / SAMPLE_COUNT
            print(f"GET {path}: {duration:.2f} s, {cpu_time:.2f} s CPU, {byte_count / 1000:.0f} KB")


def measure_click_to_sound(page: Page, hit_index: int) -> float:
    """Return the seconds from the click until the audio element has played, over the slow link."""
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", SLOW_LINK)
    link = page.locator(".hit-link").nth(hit_index)
    link.hover()
    start_time = time.perf_counter()
    link.click()
    wait_until(lambda: page.locator("audio").evaluate("audio => audio.played.length"), timeout=30)
    return time.perf_counter() - start_time


def report_playback(browser: Browser, url: str, public_id: str) -> None:
    for mode in ("MediaSource", "no MediaSource", "no JavaScript"):
        delays = []
        for hit_index in range(len(RARE_WORD_SEGMENTS)):
            with browser.new_context(java_script_enabled=mode != "no JavaScript") as context:
                if mode == "no MediaSource":
                    context.add_init_script("delete window.MediaSource")
                page = context.new_page()
                page.goto(f"{url}/search/?q={RARE_WORD}&recording={public_id}", wait_until="networkidle")
                delays.append(f"{measure_click_to_sound(page, hit_index):.2f}")
        print(f"Click to sound at the start, middle and end, {mode}: {', '.join(delays)} s")


def report_pages(browser: Browser, url: str, public_id: str) -> None:
    page = browser.new_page()
    page.goto(f"{url}/search/?q={COMMON_WORD}", wait_until="networkidle")
    byte_count = page.evaluate(
        "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
    )
    print(f"Results page with its assets, empty cache: {byte_count / 1000:.0f} KB")
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def read_cpu_time() -> float:
        """Return the milliseconds of the main thread's tasks since the last navigation."""
        metrics = session.send("Performance.getMetrics")["metrics"]
        return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    durations, cpu_times = [], []
    for _ in range(SAMPLE_COUNT):
        page.goto(f"{url}/recordings/{public_id}/")
        durations.append(page.evaluate(INTERACTION_SCRIPT))
        cpu_times.append(read_cpu_time())
    duration, cpu_time = statistics.median(durations), statistics.median(cpu_times)
    print(f"3-hour transcript interactive: {duration:.0f} ms, with {cpu_time:.0f} ms of main-thread CPU time")
    page.mouse.wheel(0, 100)
    percentiles = statistics.quantiles(page.evaluate(SCROLL_SCRIPT, FRAME_COUNT), n=100)
    print(f"Frame time while scrolling it: median {percentiles[49]:.0f} ms, p95 {percentiles[94]:.0f} ms")
    print(f"Main-thread CPU time per frame: {(read_cpu_time() - cpu_times[-1]) / FRAME_COUNT:.1f} ms")
    page.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    text_path = parser.parse_args().data_directory / "somali" / "hornmt.txt"
    with tempfile.TemporaryDirectory() as directory:
        os.environ["RAADI_HOME"] = directory
        public_id = build_archive(text_path)
        with serve_portal(directory) as (process, url), sync_playwright() as playwright:
            report_requests(psutil.Process(process.pid), url, public_id)
            arguments = ["--disable-background-networking", "--disable-component-update"]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments)
            report_pages(browser, url, public_id)
            report_playback(browser, url, public_id)


if __name__ == "__main__":
    main()
