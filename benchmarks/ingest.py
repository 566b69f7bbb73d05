"""Measures the ingest stages other than recognition, and a long recording's memory and last word time.

Run it as `python -m benchmarks.ingest DATA_DIRECTORY [speed] [memory] [findings]`.
"""

import argparse
import itertools
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
import psutil
from numpy.typing import NDArray

from asr.audio import probe_audio, read_audio_blocks, read_channel_blocks, read_waveform
from ingest.quality.analyzer import QualityAnalyzer
from ingest.transcripts.packing import unpack_words
from tests.asr.tiny_model import write_tiny_model
from tests.portal.processes import query_database, run_raadi, start_raadi

# File name, codec, sample rate, layout and minutes.
SPEED_CASES = [
    ("16 kHz mono.wav", "pcm_s16le", 16_000, "mono", 30),
    ("48 kHz stereo.mp3", "libmp3lame", 48_000, "stereo", 10),
    ("44.1 kHz stereo.flac", "flac", 44_100, "stereo", 10),
    ("96 kHz 24-bit stereo.wav", "pcm_s24le", 96_000, "stereo", 10),
]
MEMORY_MINUTES = (10, 360)
SPEECH_INTERVAL = 300  # Seconds from one spoken sentence to the next in the memory test.
FINDING_SETS = (
    "common-voice",
    "mboshi",
    "somali-fleurs",
    "somali-leaflets",
    "swahili-radio",
    "french-stories",
)

Waveforms = Iterable[NDArray[np.float32]]


def write_audio(path: Path, codec: str, rate: int, layout: str, waveforms: Waveforms, minutes: int) -> Path:
    remaining_count = minutes * 60 * rate
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, rate, layout=layout)
        for waveform in waveforms:
            frame = av.AudioFrame.from_ndarray(waveform[np.newaxis, :remaining_count], "flt", "mono")
            frame.sample_rate = rate
            container.mux(stream.encode(frame))
            if not (remaining_count := remaining_count - frame.samples):
                break
        container.mux(stream.encode(None))
    return path


def measure_ingest(home_directory: Path, *arguments: object) -> tuple[float, int]:
    """Return the processor seconds and the peak resident memory of the whole process."""
    peak_size, seconds = 0, 0.0
    with start_raadi(home_directory, "ingest", *arguments, stderr=subprocess.DEVNULL) as child:
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak_size, seconds = max(peak_size, process.memory_info().rss), sum(process.cpu_times()[:2])
            time.sleep(0.02)
    assert child.returncode == 0
    return seconds, peak_size


def report_speed(data_directory: Path, directory: Path) -> None:
    """The language has no model, so every stage but recognition runs."""
    paths = sorted((data_directory / "speech" / "somali-leaflets").glob("*.opus"))
    run_raadi(directory / "home", "list")  # Creates the archive.
    short_path = write_audio(
        directory / "short.wav", "pcm_s16le", 8000, "mono", [np.zeros(80, np.float32)], 1
    )
    start_seconds = measure_ingest(directory / "home", short_path, "--language", "sw")[0]
    print(f"start-up, with a file of 10 ms: {start_seconds:.1f} s")
    for name, codec, rate, layout, minutes in SPEED_CASES:
        waveforms = (block for path in itertools.cycle(paths) for block in read_audio_blocks(path, rate))
        path = write_audio(directory / name, codec, rate, layout, waveforms, minutes)
        seconds, size = measure_ingest(directory / "home", path, "--language", "sw")
        speed = 60 * minutes / (seconds - start_seconds)
        print(f"{minutes} min, {name}: {seconds:.1f} s, {speed:.0f}x after start-up, {size / 1e6:.0f} MB")


def report_memory(data_directory: Path, directory: Path) -> None:
    """One sentence ends each interval of faint hiss, so every interval's last word has the same offset."""
    sentence = read_waveform(sorted((data_directory / "speech" / "somali-fleurs").rglob("*.opus"))[0])
    rate = 22_050  # It makes every stage resample.
    sentence = np.interp(np.arange(0, len(sentence), 16_000 / rate), np.arange(len(sentence)), sentence)
    interval = 1e-4 * np.random.default_rng(0).standard_normal(SPEECH_INTERVAL * rate, np.float32)
    interval[-len(sentence) - rate : -rate] += sentence
    os.environ["RAADI_MODEL_DIRECTORY"] = str(write_tiny_model(directory / "models" / "so").parent)
    measure_ingest(
        directory / "warm",
        write_audio(directory / "0.wav", "pcm_s16le", rate, "mono", [interval[-60 * rate :]], 1),
        "--language",
        "so",
    )
    for minutes in MEMORY_MINUTES:
        blocks = itertools.cycle(np.split(interval, SPEECH_INTERVAL // 10))
        path = write_audio(directory / f"{minutes}.wav", "pcm_s16le", rate, "mono", blocks, minutes)
        home_directory = directory / f"home-{minutes}"
        seconds, size = measure_ingest(home_directory, path, "--language", "so")
        start, end = read_last_word_times(home_directory)
        print(
            f"{minutes} min: {seconds:.0f} s, {size / 1e6:.0f} MB; the last word lies from "
            f"{60 * minutes - start:.3f} to {60 * minutes - end:.3f} s before the end"
        )


def read_last_word_times(home_directory: Path) -> tuple[float, float]:
    rows = query_database(home_directory, "SELECT words FROM ingest_passage WHERE text != '' ORDER BY start")
    word = unpack_words(rows[-1][0])[-1]
    return word.start, word.end


def report_findings(data_directory: Path, directory: Path) -> None:
    """Count the files with each finding, in recordings that were published as usable speech."""

    def list_kinds(paths: list[Path]) -> Iterator[str]:
        for path in paths:
            analyzer = QualityAnalyzer(probe_audio(path))
            for block in read_channel_blocks(path, analyzer.add_damage):
                analyzer.add_block(block)
            yield from {str(finding.kind) for finding in analyzer.list_findings()}

    for name in FINDING_SETS:
        paths = sorted((data_directory / "speech" / name).rglob("*.opus"))
        paths = paths[:: max(len(paths) // 100, 1)][:100]
        print(f"{name}, {len(paths)} files: {json.dumps(Counter(list_kinds(paths)))}")


def main() -> None:
    reports = {"speed": report_speed, "memory": report_memory, "findings": report_findings}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("names", nargs="*", default=list(reports))
    arguments = parser.parse_args()
    for name in arguments.names:
        with tempfile.TemporaryDirectory() as directory:
            reports[name](arguments.data_directory, Path(directory))


if __name__ == "__main__":
    main()
