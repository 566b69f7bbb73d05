"""Times the command line, the ingest stages other than recognition, the pages and audio.

Run it as `python -m benchmarks.archive DATA_DIRECTORY`. It needs chromium on PATH.
"""

import argparse
import itertools
import shutil
import statistics
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from playwright.sync_api import sync_playwright

from asr.audio import read_audio_blocks
from asr.transcript import Segment
from ingest.formats import write_transcript
from ingest.formats.word_times import estimate_word_times
from tests.portal.processes import run_raadi, serve_portal, start_raadi

DURATIONS = {"1 min": 60, "18 min": 1080, "3 h": 10_800}
SEGMENT_DURATION, SEGMENT_WORD_COUNT = 8, 22  # About 10,000 words per hour.
LAST_WORD = "gunaanad"
SAMPLE_RATE = 16_000
REQUEST_COUNT = 20
SLOW_LINK = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}


def write_recording(path: Path, duration: int, audio_paths: list[Path], words: Iterator[str]) -> None:
    """Write speech repeated to `duration` seconds, and an unrelated transcript that ends in LAST_WORD."""
    blocks = (block for audio_path in itertools.cycle(audio_paths) for block in read_audio_blocks(audio_path))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        while (remaining_count := duration * SAMPLE_RATE - file.tell()) > 0:
            file.writeframes((next(blocks)[:remaining_count].clip(-1, 1) * 32767).astype("<i2").tobytes())
    starts = range(0, duration - 2 * SEGMENT_DURATION, SEGMENT_DURATION)
    texts = [" ".join(itertools.islice(words, SEGMENT_WORD_COUNT)) for _ in starts]
    texts[-1] += f" {LAST_WORD}"
    segments = [
        Segment(start, end, text, "so", estimate_word_times(text, start, end))
        for start, text in zip(starts, texts, strict=True)
        for end in [start + SEGMENT_DURATION]
    ]
    path.with_suffix(".json").write_text(write_transcript(segments, "json"), encoding="utf-8")


def measure_median(action: Callable[[], object], count: int = REQUEST_COUNT) -> float:
    durations = []
    for _ in range(count):
        start_time = time.perf_counter()
        action()
        durations.append(time.perf_counter() - start_time)
    return statistics.median(durations)


def measure_ingest(home_directory: Path, path: Path) -> tuple[str, float, int]:
    """Return the recording's id, the whole-process time and the peak resident memory."""
    start_time, peak_size = time.perf_counter(), 0
    with start_raadi(home_directory, "ingest", path, "--publish", stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak_size = max(peak_size, psutil.Process(process.pid).memory_info().rss)
            time.sleep(0.02)
        return process.communicate()[0].split()[0], time.perf_counter() - start_time, peak_size


def report_requests(url: str, public_ids: dict[str, str]) -> None:
    requests = {"home": ("/", {}), "results": ("/search/?q=magaalada", {})}
    for label, public_id in public_ids.items():
        requests[f"recording, {label}"] = (f"/recordings/{public_id}/", {})
        requests[f"last 64 KB of audio, {label}"] = (
            f"/recordings/{public_id}/audio.mp3",
            {"Range": "bytes=-65536"},
        )
    requests["whole audio, 3 h"] = (f"/recordings/{public_ids['3 h']}/audio.mp3", {})
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
        for name, (path, headers) in requests.items():
            byte_count = client.get(path, headers=headers).raise_for_status().num_bytes_downloaded
            duration = measure_median(lambda path=path, headers=headers: client.get(path, headers=headers))
            print(f"GET {name}: {duration * 1000:.0f} ms, {byte_count / 1000:,.0f} KB")


def report_browser(url: str, public_id: str) -> None:
    with sync_playwright() as playwright:
        arguments = ["--disable-background-networking", "--disable-component-update"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=arguments).new_page()
        page.goto(f"{url}/search/?q={LAST_WORD}&recording={public_id}", wait_until="networkidle")
        byte_count = page.evaluate(
            "performance.getEntries().reduce((sum, e) => sum + (e.transferSize ?? 0), 0)"
        )
        print(f"Chromium, first results page with its assets: {byte_count / 1000:.0f} KB")

        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", SLOW_LINK)
        page.evaluate("""() => {
            addEventListener("click", () => { window.clickTime = performance.now(); }, true);
            addEventListener("playing", () => { window.delay ??= performance.now() - clickTime; }, true);
        }""")
        page.click(".hit-link")
        while (delay := page.evaluate("window.delay")) is None:
            page.wait_for_timeout(100)
        print(f"Chromium, click to sound at the end of 3 h, 400 kbit/s and 400 ms: {delay / 1000:.1f} s")
        session.detach()

        duration = measure_median(lambda: page.goto(f"{url}/recordings/{public_id}/"), count=5)
        print(f"Chromium, 3 h recording page loaded: {duration:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    data_directory = parser.parse_args().data_directory
    audio_paths = sorted((data_directory / "speech" / "somali-leaflets").glob("*.opus"))
    words = itertools.cycle((data_directory / "somali" / "hornmt.txt").read_text(encoding="utf-8").split())
    with tempfile.TemporaryDirectory() as directory:
        home_directory = Path(directory, "home")
        print(f"raadi --help: {measure_median(lambda: run_raadi(home_directory, '--help'), 10):.2f} s")
        print(f"raadi list: {measure_median(lambda: run_raadi(home_directory, 'list'), 5):.2f} s")
        public_ids = {}
        for label, duration in DURATIONS.items():
            path = Path(directory, f"{label}.wav")
            write_recording(path, duration, audio_paths, words)
            public_ids[label], elapsed, peak_size = measure_ingest(home_directory, path)
            print(f"ingest {label}: {elapsed:.1f} s, {duration / elapsed:.0f}x, {peak_size / 1e6:.0f} MB")
        with serve_portal(home_directory) as (_, url):
            report_requests(url, public_ids)
            report_browser(url, public_ids["3 h"])
        start_time = time.perf_counter()
        with serve_portal(Path(directory, "empty"), "demo") as (_, url):
            httpx.get(f"{url}/search/?q=roob", trust_env=False, timeout=60).raise_for_status()
            print(f"raadi demo, new archive to first results page: {time.perf_counter() - start_time:.1f} s")


if __name__ == "__main__":
    main()
