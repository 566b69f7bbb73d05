"""The time from saving a correction in a three-hour recording until a search finds it.

Usage: python -m benchmarks.search.correction DATA_DIRECTORY
"""

import argparse
import tempfile
import time
from pathlib import Path

from asr.transcript import Segment, Word
from benchmarks.search.generate import PASSAGE_DURATION, WORD_DURATION, WORDS_PER_PASSAGE, use_archive
from search.request import SearchRequest

DURATION = 3 * 3600.0
CORRECTED_WORDS = [f"saxid{letter}ad" for letter in "bcdfg"]


def build_segments(words: list[str]) -> list[Segment]:
    segments = []
    for index in range(round(DURATION / PASSAGE_DURATION)):
        start, texts = index * PASSAGE_DURATION, words[index * WORDS_PER_PASSAGE :][:WORDS_PER_PASSAGE]
        timed_words = tuple(
            Word(start + offset * WORD_DURATION, start + (offset + 1) * WORD_DURATION, text, 0.9)
            for offset, text in enumerate(texts)
        )
        text = " ".join(texts)
        segments.append(Segment(start, start + PASSAGE_DURATION, text, "so", timed_words, letters=text))
    return segments


def measure_corrections(words: list[str]) -> None:
    from ingest.access import OPERATOR
    from ingest.jobs.schedule import start_scheduled_tasks
    from ingest.models import Recording
    from ingest.retrieval.indexing import drain_outbox
    from ingest.retrieval.searching import search_archive
    from ingest.transcripts.corrections import SegmentEdit, save_correction
    from ingest.transcripts.passages import append_passages

    recording = Recording.objects.create(language="so", duration=DURATION)
    append_passages(recording, build_segments(words))
    start_time = time.perf_counter()
    drain_outbox()
    print(f"first indexing, with empty caches: {time.perf_counter() - start_time:.2f} s")
    start_scheduled_tasks()
    for word, passage in zip(CORRECTED_WORDS, list(recording.passages.all())[::200], strict=False):
        start_time = time.perf_counter()
        edit = SegmentEdit(passage.start, passage.end, f"{passage.text} {word}")
        save_correction(recording, [passage.pk], [edit], None)
        while not search_archive(SearchRequest(f"{word}*"), OPERATOR).text_count:
            time.sleep(0.05)
        print(f"correction: {time.perf_counter() - start_time:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    text = (parser.parse_args().data_directory / "somali" / "news.txt").read_text("utf-8")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        use_archive(Path(directory))
        measure_corrections([word for word in text.lower().split()[:50_000] if word.isalpha()])


if __name__ == "__main__":
    main()
