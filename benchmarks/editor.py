"""The transcript editor's latency in Chromium on a generated transcript, served by `raadi serve`.

Usage: python -m benchmarks.editor [--word-count N]
"""

import argparse
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from playwright.sync_api import Page, sync_playwright

from asr.decoder.language_model import read_language_model
from asr.model import LANGUAGE_MODEL_FILENAME, find_model
from benchmarks.search.generate import use_archive
from tests.portal.processes import serve_portal

if TYPE_CHECKING:
    from ingest.models import Recording

WORDS_PER_SEGMENT = 20
SEARCH_INTERVAL = 0.2
TYPED_TEXT = "bisha ramadaan ayaa la arkay " * 2
# The time from a key's event until the frame that shows it has been painted.
KEY_LATENCY_SCRIPT = """() => {
  window.latencies = [];
  addEventListener("keydown", (event) => requestAnimationFrame(
    () => setTimeout(() => latencies.push(performance.now() - event.timeStamp))), true);
}"""


def create_archive(word_count: int) -> tuple[str, str]:
    """Return the editor's path and a librarian's session key."""
    from django.test import Client

    from ingest.models import Role, User
    from ingest.retrieval.indexing import drain_outbox
    from tests.ingest.decoded import build_decoded_segment
    from tests.ingest.factories import create_recording
    from tests.portal.tones import attach_audio

    lexicon = read_language_model(find_model("so") / LANGUAGE_MODEL_FILENAME).words[4:]
    generator, words = random.Random(0), [word for word in lexicon if word.isalpha() and len(word) < 7]
    segments, start = [], 0.0
    for _ in range(word_count // WORDS_PER_SEGMENT):
        text = " ".join(generator.choices(words, k=WORDS_PER_SEGMENT))
        segments.append(build_decoded_segment(text, start, confidence=generator.uniform(0.2, 0.9)))
        start = segments[-1].end
    recording = attach_audio(create_recording(*segments, model_name="generated"))
    drain_outbox()
    print(f"{word_count} words in {len(segments)} segments, {recording.duration / 3600:.1f} h")
    measure_server_work(recording)
    client = Client()
    client.force_login(User.objects.create(username="librarian", role=Role.LIBRARIAN))
    return f"/staff/editor/{recording.public_id}/#t={start / 2}", client.cookies["sessionid"].value


def measure_server_work(recording: "Recording") -> None:
    """CPU time, unlike the browser's timings, does not depend on what else the machine runs."""
    from ingest.retrieval.indexing import drain_outbox
    from tests.ingest.decoded import correct_passage, list_passages

    durations = []
    for passage in list_passages(recording)[:3]:
        start = time.process_time()
        correct_passage(passage, f"{passage.text} kow")
        save_end = time.process_time()
        drain_outbox()
        durations.append((save_end - start, time.process_time() - save_end))
    print(
        "CPU to save a segment: {:.2f} s, and to index the recording: {:.2f} s".format(
            *np.median(durations, axis=0)
        )
    )


def measure_seconds(label: str, action: Callable[[], object]) -> None:
    start = time.perf_counter()
    action()
    print(f"{label}: {time.perf_counter() - start:.2f} s")


def wait_until_saved(page: Page) -> None:
    page.wait_for_function("() => document.getElementById('save-status').dataset.state === 'saved'")


def measure_typing(page: Page, label: str) -> None:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.keyboard.type(TYPED_TEXT, delay=60)
    metrics = {
        metric["name"]: metric["value"] for metric in session.send("Performance.getMetrics")["metrics"]
    }
    costs = [
        f"{name} {1000 * metrics[f'{name}Duration'] / len(TYPED_TEXT):.1f} ms"
        for name in ("Task", "Script", "RecalcStyle", "Layout")
    ]
    median, high = np.percentile(page.evaluate("latencies.splice(0)"), [50, 95])
    print(f"key to painted frame, {label}: median {median:.0f} ms, p95 {high:.0f} ms")
    print(f"  main-thread CPU per key: {', '.join(costs)}")
    wait_until_saved(page)


def measure_editor(page: Page, path: str) -> None:
    def save_and_find(word: str) -> None:
        page.keyboard.press("Enter")
        while not page.request.get(f'/api/v1/search/?q="{word}"').json()["count"]:
            time.sleep(SEARCH_INTERVAL)

    def replace_all() -> None:
        page.evaluate("document.querySelector('#find-form [value=all]').click()")
        wait_until_saved(page)

    measure_seconds("open", lambda: (page.goto(path), wait_until_saved(page)))
    page.evaluate(KEY_LATENCY_SCRIPT)
    measure_typing(page, "paused")
    page.keyboard.press("Enter")
    measure_typing(page, "playing")
    for word in ("xqjxqjkow", "zzvvpplaba", "qqwwttsaddex"):
        time.sleep(2)
        page.keyboard.insert_text(f" {word} ")
        measure_seconds("Enter to search result", lambda word=word: save_and_find(word))
    page.keyboard.press("Control+f")
    page.keyboard.type("aad")
    page.evaluate("document.querySelector('[name=isWholeWord]').click()")
    measure_seconds(f"replace and save {page.text_content('#find-count')} matches", replace_all)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--word-count", type=int, default=30_000)
    word_count = parser.parse_args().word_count
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        use_archive(Path(directory))
        path, session_key = create_archive(word_count)
        with serve_portal(Path(directory)) as (_process, url), sync_playwright() as playwright:
            context = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_context(
                base_url=url
            )
            context.add_cookies([{"name": "sessionid", "value": session_key, "url": url}])
            page = context.new_page()
            page.set_default_timeout(120_000)
            page.goto("/")  # The server is warm, as it is for a librarian.
            measure_editor(page, path)


if __name__ == "__main__":
    main()
