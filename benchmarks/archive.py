"""Times the start of commands and of the demo, and ingest with a supplied transcript.

Run it as `python -m benchmarks.archive DATA_DIRECTORY`.
"""

import argparse
import itertools
import statistics
import tempfile
import time
import wave
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx

from asr.audio import read_audio_blocks
from asr.transcript import Segment
from benchmarks.ingest import measure_ingest
from ingest.formats import write_transcript
from ingest.formats.word_times import estimate_word_times
from tests.portal.processes import run_raadi, serve_portal

DURATIONS = {"1 min": 60, "18 min": 1080, "3 h": 10_800}
SEGMENT_DURATION, SEGMENT_WORD_COUNT = 8, 22  # About 10,000 words per hour.
SAMPLE_RATE = 16_000


def write_recording(path: Path, duration: int, audio_paths: list[Path], words: Iterator[str]) -> None:
    """Write speech repeated to `duration` seconds, and an unrelated transcript."""
    blocks = (block for audio_path in itertools.cycle(audio_paths) for block in read_audio_blocks(audio_path))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        while (remaining_count := duration * SAMPLE_RATE - file.tell()) > 0:
            file.writeframes((next(blocks)[:remaining_count].clip(-1, 1) * 32767).astype("<i2").tobytes())
    starts = range(0, duration - 2 * SEGMENT_DURATION, SEGMENT_DURATION)
    texts = [" ".join(itertools.islice(words, SEGMENT_WORD_COUNT)) for _ in starts]
    segments = [
        Segment(start, end, text, "so", estimate_word_times(text, start, end))
        for start, text in zip(starts, texts, strict=True)
        for end in [start + SEGMENT_DURATION]
    ]
    path.with_suffix(".json").write_text(write_transcript(segments, "json"), encoding="utf-8")


def measure_median(action: Callable[[], object], count: int) -> float:
    durations = []
    for _ in range(count):
        start_time = time.perf_counter()
        action()
        durations.append(time.perf_counter() - start_time)
    return statistics.median(durations)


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
        for label, duration in DURATIONS.items():
            path = Path(directory, f"{label}.wav")
            write_recording(path, duration, audio_paths, words)
            seconds, peak_size = measure_ingest(home_directory, path, "--language", "so")
            print(f"ingest {label}: {seconds:.1f} s, {duration / seconds:.0f}x, {peak_size / 1e6:.0f} MB")
        start_time = time.perf_counter()
        with serve_portal(Path(directory, "empty"), "demo") as (_, url):
            httpx.get(f"{url}/search/?q=roob", trust_env=False, timeout=60).raise_for_status()
            print(f"raadi demo, new archive to first results page: {time.perf_counter() - start_time:.1f} s")


if __name__ == "__main__":
    main()
