"""Generates a large archive of Zipf-distributed Somali words with posteriors.

Usage: python -m benchmarks.search.generate DATA_DIRECTORY ARCHIVE_DIRECTORY --hours 1000
"""

import argparse
import json
import os
import re
from collections import Counter
from pathlib import Path

import numpy as np
from django.db import connection, transaction
from tqdm import trange

from asr.alphabet import BLANK, SEPARATOR
from asr.transcript import Segment, Word
from benchmarks.search.error_model import ErrorModel, estimate_error_model
from benchmarks.search.speech import HUMAN_SET, SYNTHETIC_SET, decode_set
from ingest.transcripts.packing import pack_words
from languages.corpus import read_corpus_lines
from portal.bootstrap import open_archive

WORDS_PER_PASSAGE = 20
PASSAGES_PER_RECORDING = 200
PASSAGE_DURATION = 9.0  # 8,000 words per hour, in recordings of 30 minutes.
WORD_DURATION = PASSAGE_DURATION / WORDS_PER_PASSAGE
# (letter errors, shortest word, longest word), with lengths in written letters.
PLANT_CLASSES = ((1, 5, 7), (1, 8, 14), (2, 5, 7), (2, 8, 14))
PLANTS_PER_CLASS = 250
MANIFEST_NAME = "generated.json"


def use_archive(directory: Path) -> None:
    os.environ["RAADI_HOME"] = str(directory)
    open_archive()


def read_manifest(directory: Path) -> dict:
    return json.loads((directory / MANIFEST_NAME).read_text("utf-8"))


def read_vocabulary(path: Path) -> list[str]:
    """Return the words of a corpus, the most frequent first."""
    text = "\n".join(read_corpus_lines([path])).lower()
    return [word for word, _ in Counter(re.findall(r"(?<![\w'’])[a-z]{1,20}(?![\w'’])", text)).most_common()]


class RecordingGenerator:
    """The words are the 1-best transcript. The letters and posteriors have the recognizer's errors."""

    def __init__(self, vocabulary: list[str], error_model: ErrorModel) -> None:
        self.random = np.random.default_rng(0)
        self._vocabulary, self._error_model = vocabulary, error_model
        weights = 1 / (np.arange(len(vocabulary)) + 2.7)  # Zipf-Mandelbrot.
        self._cumulative_weights = weights.cumsum() / weights.sum()
        alphabet = error_model.alphabet
        self._word_labels = [bytes([*alphabet.encode_word(word), SEPARATOR]) for word in vocabulary]
        self._spellings = {label: alphabet.get_letter(label) for label in range(alphabet.label_count)}
        # Packing 80 million words one by one would take longer than indexing them, so the times and
        # confidences of each passage index are packed once, and only the strings vary.
        self._word_records = [self._pack_word_records(index) for index in range(PASSAGES_PER_RECORDING)]

    def generate_rows(self, planted_labels: dict[int, list[int]]) -> list[dict]:
        """Return the column values of each passage."""
        shape = (PASSAGES_PER_RECORDING, WORDS_PER_PASSAGE)
        ranks = np.searchsorted(self._cumulative_weights, self.random.random(shape)).tolist()
        spoken = [b"".join([self._word_labels[rank] for rank in row]) for row in ranks]
        pairs = self._error_model.corrupt_labels(np.frombuffer(b"".join(spoken), np.uint8), self.random)
        data, ends = pairs.astype(np.uint8).tobytes(), np.cumsum([2 * len(row) for row in spoken]).tolist()
        recognized = [
            data[start:end].replace(bytes([BLANK]), b"") for start, end in zip([0, *ends], ends, strict=False)
        ]
        for index, labels in planted_labels.items():
            words = recognized[index].split(bytes([SEPARATOR]))
            words[len(words) // 2] = bytes(labels)
            recognized[index] = bytes([SEPARATOR]).join(words)
        rows = []
        for index, frames in enumerate(self._generate_frames(recognized)):
            words = [self._vocabulary[rank] for rank in ranks[index]]
            packed_words = self._word_records[index] + "\0\0".join(words).encode("ascii") + b"\0"
            letters = " ".join(recognized[index].decode("ascii").translate(self._spellings).split())
            start = index * PASSAGE_DURATION
            rows.append(
                {
                    "start": start,
                    "end": start + PASSAGE_DURATION,
                    "text": " ".join(words),
                    "words": packed_words,
                    "letters": letters,
                    "posteriors": frames,
                }
            )
        return rows

    def _generate_frames(self, recognized: list[bytes]) -> list[bytes]:
        """Give each label a real frame, then as many uncertain blank frames as the recognizer keeps."""
        model, labels = self._error_model, np.frombuffer(b"".join(recognized), np.uint8)
        frame_counts = 1 + self.random.poisson(model.frames_per_label - 1, len(labels))
        best_labels = np.full(frame_counts.sum(), BLANK)
        best_labels[frame_counts.cumsum() - frame_counts] = labels
        pool = model.frame_pool.view(f"V{model.frame_pool.itemsize}")  # Indexing is faster without fields.
        frames = pool[best_labels, self.random.integers(pool.shape[1], size=len(best_labels))].view(
            model.frame_pool.dtype
        )
        ends = frame_counts.cumsum()[np.cumsum([len(row) for row in recognized]) - 1]
        sizes = np.diff(ends, prepend=0)
        steps = np.maximum(PASSAGE_DURATION / model.frame_duration / sizes, 1)
        frames["index"] = (np.arange(len(frames)) - np.repeat(ends - sizes, sizes)) * np.repeat(steps, sizes)
        return [
            frames[end - size : end].tobytes()
            for end, size in zip(ends.tolist(), sizes.tolist(), strict=True)
        ]

    def _pack_word_records(self, passage_index: int) -> bytes:
        starts = passage_index * PASSAGE_DURATION + WORD_DURATION * np.arange(WORDS_PER_PASSAGE)
        packed = pack_words(
            [Word(start, start + WORD_DURATION, "", self.random.beta(2, 1)) for start in starts]
        )
        return packed[: -(2 * WORDS_PER_PASSAGE - 1)]


def choose_plants(
    words: list[str], passage_count: int, model: ErrorModel, random: np.random.Generator
) -> list[dict]:
    """Choose a word, its errors and a passage, uniformly over the archive, for each plant."""
    words, plants = random.permutation(words).tolist(), []
    for error_count, min_length, max_length in PLANT_CLASSES:
        used_words = {plant["word"] for plant in plants}
        chosen = [word for word in words if min_length <= len(word) <= max_length and word not in used_words]
        for word in chosen[:PLANTS_PER_CLASS]:
            labels = model.corrupt_word(word, error_count, random)
            letters = "".join(map(model.alphabet.get_letter, labels))
            plants.append(
                {
                    "word": word,
                    "class": [error_count, min_length, max_length],
                    "labels": labels,
                    "letters": letters,
                }
            )
    for plant, position in zip(
        plants, random.choice(passage_count, len(plants), replace=False).tolist(), strict=True
    ):
        plant["position"] = position
    return plants


def store_recordings(
    generator: RecordingGenerator, model: ErrorModel, plants: list[dict], recording_count: int
) -> None:
    from asr.posteriors import Posteriors
    from ingest.description.terms import set_terms
    from ingest.models import Collection, Passage, Recording, StoredAlphabet, TermKind
    from ingest.transcripts.passages import append_passages

    collections = [Collection.objects.create(name=f"Kayd {index}") for index in range(40)]
    with transaction.atomic():  # Storing one passage the ordinary way creates the alphabet's row.
        recording = Recording.objects.create(title="", language="so")
        append_passages(recording, [Segment(0, 0, "", "so", posteriors=Posteriors(model.alphabet, 0, b""))])
        recording.delete()
    constants = {
        "language": "so",
        "alphabet_id": StoredAlphabet.objects.get().pk,
        "frame_duration": model.frame_duration,
    }
    plants_by_position = {plant["position"]: plant for plant in plants}
    connection.cursor().execute("PRAGMA synchronous=OFF")
    connection.cursor().execute("PRAGMA journal_mode=MEMORY")
    for number in trange(recording_count, desc="Generating", disable=None):
        own_plants = {
            index: plant
            for index in range(PASSAGES_PER_RECORDING)
            if (plant := plants_by_position.get(number * PASSAGES_PER_RECORDING + index))
        }
        rows = generator.generate_rows({index: plant["labels"] for index, plant in own_plants.items()})
        with transaction.atomic():
            recording = Recording.objects.create(
                title=" ".join(rows[0]["text"].split()[:5]),
                language="so",
                collection=collections[number % len(collections)],
                date=str(1960 + number % 61),
                duration=PASSAGES_PER_RECORDING * PASSAGE_DURATION,
                access="private" if number % 10 == 9 else "public",
                transcript_status="machine",
            )
            set_terms(recording, TermKind.SUBJECT, [f"mawduuc {number % 97}"])
            passages = Passage.objects.bulk_create(
                Passage(recording_id=recording.pk, speaker=f"Hadle {number % 499}", **row, **constants)
                for row in rows
            )
        for index, plant in own_plants.items():
            plant["passage_id"] = passages[index].pk
    connection.cursor().execute("PRAGMA journal_mode=WAL")


def generate_archive(data_directory: Path, directory: Path, hours: int, model: ErrorModel) -> None:
    use_archive(directory)
    vocabulary = read_vocabulary(data_directory / "somali" / "wikipedia.jsonl")
    known_words = set(vocabulary)
    rare_words = [
        word for word in read_vocabulary(data_directory / "somali" / "news.txt") if word not in known_words
    ]
    generator = RecordingGenerator(vocabulary, model)
    recording_count = round(hours * 3600 / PASSAGE_DURATION / PASSAGES_PER_RECORDING)
    plants = choose_plants(rare_words, recording_count * PASSAGES_PER_RECORDING, model, generator.random)
    store_recordings(generator, model, plants, recording_count)
    manifest = {"hours": hours, "vocabulary": vocabulary, "plants": plants}
    (directory / MANIFEST_NAME).write_text(json.dumps(manifest), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("archive_directory", type=Path)
    parser.add_argument("--hours", type=int, default=1000)
    arguments = parser.parse_args()
    if arguments.archive_directory.exists():
        parser.error(f"{arguments.archive_directory} exists; name a new directory")
    model = estimate_error_model(
        [decode_set(arguments.data_directory, name) for name in (HUMAN_SET, SYNTHETIC_SET)]
    )
    generate_archive(arguments.data_directory, arguments.archive_directory, arguments.hours, model)


if __name__ == "__main__":
    main()
