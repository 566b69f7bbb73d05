"""Time Arabic segmentation on the debates' text, which no model was trained on.

Usage: python -m benchmarks.segmentation.speed DATA/arabic

Every run is a new process, so no word is cached. Times are CPU time.
"""

import subprocess
import sys
import time
from pathlib import Path

import psutil

WORD_COUNTS = (10, 1_000, 10_000, 100_000)
LIBRARY_SCRIPT = """
import sys, time
from languages.arabic.segmentation.model_files import load_segmenter
text, segmenter = sys.stdin.buffer.read().decode(), load_segmenter()
segmenter.segment_text("وبمستشفياتهم")
start = time.process_time()
segmenter.segment_text(text)
print(time.process_time() - start)
"""


def time_library(text: str) -> float:
    command = [sys.executable, "-c", LIBRARY_SCRIPT]
    return float(subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout)


def time_command(text: str) -> tuple[float, float]:
    """Return the CPU time and the wall-clock time of `raadi segment --json`."""
    command = [sys.executable, "-m", "portal", "segment", "--json"]
    before, start = psutil.Process().cpu_times(), time.perf_counter()
    subprocess.run(command, input=text.encode(), stdout=subprocess.DEVNULL, check=True)
    after = psutil.Process().cpu_times()
    cpu_time = after.children_user + after.children_system - before.children_user - before.children_system
    return cpu_time, time.perf_counter() - start


def main(directory: Path) -> None:
    paths = sorted((directory / "debates").glob("*.txt"))
    words = [word for path in paths for word in path.read_text(encoding="utf-8-sig").split()]
    print("| Words | Words per turn | Library, words/s | Command, CPU s | Command, wall s |")
    for word_count, turn_length in (*((count, 10) for count in WORD_COUNTS), (100_000, 100_000)):
        text = "\n".join(
            " ".join(words[start : start + turn_length]) for start in range(0, word_count, turn_length)
        )
        rate, (cpu_time, wall_time) = word_count / time_library(text), time_command(text)
        print(f"| {word_count:,} | {turn_length:,} | {rate:,.0f} | {cpu_time:.2f} | {wall_time:.2f} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
