"""Measures forced alignment: word starts against Mboshi's reference, and the detection of absent text.

Usage: python -m benchmarks.alignment DATA_DIRECTORY
"""

import re
import sys
import time
import tracemalloc
from pathlib import Path

import numpy as np

from asr.alignment.aligner import Aligner
from asr.alignment.scores import FrameScores
from asr.alignment.segments import is_aligned
from asr.alignment.word_timing import START_LEAD
from asr.audio import read_waveform
from asr.encoder.filterbank import FRAME_DURATION, HOP_LENGTH, SAMPLE_RATE
from asr.manifest import read_manifest
from asr.model import find_model, read_configuration
from asr.transcript import Segment
from ingest.formats.nist import parse_ctm

TRAIN_CLIP_COUNT = 30
TEST_CLIP_COUNT = 50
TOLERANCE = 0.1
ONSET_DROP_DB = 25  # Speech starts where the level first comes this near to the clip's peak.


def sample_rows(path, count):
    rows = read_manifest(path)
    return rows[:: max(len(rows) // count, 1)][:count]


def align_words(aligner, scores, sentences):
    lines = [Segment(0, 0, sentence, "") for sentence in sentences]
    return [word for segment in aligner.align_lines(scores, lines) for word in segment.words]


def read_frames(path):
    waveform = read_waveform(path)
    return waveform[: len(waveform) // HOP_LENGTH * HOP_LENGTH].reshape(-1, HOP_LENGTH)


def format_quartiles(seconds):
    return f"{np.round(1000 * np.quantile(seconds, [0.25, 0.5, 0.75]))} ms (quartiles)"


def measure_onset_delay(aligner, directory):
    """The training split has no word times, so its acoustic onsets set START_LEAD."""
    delays = []
    for row in sample_rows(directory / "train.tsv", TRAIN_CLIP_COUNT):
        word = align_words(aligner, aligner.score_file(row.audio_path), [row.sentence])[0]
        levels = read_frames(row.audio_path).var(axis=1)
        # Five consecutive frames, so that a click is not an onset.
        loud_counts = np.convolve(levels > levels.max() / 10 ** (ONSET_DROP_DB / 10), np.ones(5), "valid")
        if is_aligned(word):
            delays.append(word.start + START_LEAD - np.argmax(loud_counts == 5) * HOP_LENGTH / SAMPLE_RATE)
    print(
        f"mboshi train, {len(delays)} clips: the first letter follows the onset by {format_quartiles(delays)}"
    )


def measure_reference_delay(directory, references):
    """Return the reference's median delay at word-initial /s/, whose onset is plain in the spectrum."""
    delays = []
    for row in read_manifest(directory / "test.tsv"):
        starts = [word.start for word in references[row.audio_path.stem][1:] if re.match("s(?!h)", word.text)]
        if not starts:
            continue
        powers = np.abs(np.fft.rfft(read_frames(row.audio_path) * np.hanning(HOP_LENGTH))) ** 2 + 1e-12
        tilts = np.log(powers[:, 35:].sum(axis=1) / powers[:, 1:15].sum(axis=1))  # Bins are 100 Hz wide.
        for start in starts:
            # The steepest rise within 250 ms. Frames are 10 ms long.
            frames = range(max(round(100 * start) - 25, 5), min(round(100 * start) + 25, len(tilts) - 4))
            rises = [tilts[frame : frame + 4].sum() - tilts[frame - 4 : frame].sum() for frame in frames]
            delays.append(start - frames[np.argmax(rises)] / 100)
    print(f"mboshi test, {len(delays)} words: the reference follows /s/ onsets by {format_quartiles(delays)}")
    return np.median(delays)


def measure_word_starts(aligner, directory):
    references = parse_ctm((directory / "word-times.ctm").read_text(encoding="utf-8"))
    errors = []
    for row in sample_rows(directory / "test.tsv", TEST_CLIP_COUNT):
        words = align_words(aligner, aligner.score_file(row.audio_path), [row.sentence])
        reference = references[row.audio_path.stem]
        if len(reference) != len(words):
            print(f"{row.audio_path.name} is skipped: the reference has other words")
            continue
        pairs = list(zip(words, reference, strict=True))[1:]
        errors += [word.start - expected.start if is_aligned(word) else np.inf for word, expected in pairs]
    distances = np.abs(errors)
    print(
        f"mboshi test, {len(errors)} utterance-internal word starts: {np.mean(distances <= TOLERANCE):.1%} "
        f"within 100 ms, {np.mean(distances <= 2 * TOLERANCE):.1%} within 200 ms, "
        f"{np.isinf(errors).sum()} not found, median error {1000 * np.median(errors):+.0f} ms"
    )
    distances = np.abs(np.add(errors, measure_reference_delay(directory, references)))
    print(f"without the reference's delay: {np.mean(distances <= TOLERANCE):.1%} within 100 ms")


def measure_detection(aligner, rows, name):
    """Join the clips without every fifth one, and align all the sentences but another fifth."""
    windows, frame_count = [], 0
    for index, row in enumerate(rows):
        if index % 5 != 1:
            scores = aligner.score_file(row.audio_path)
            windows.append((frame_count, scores.get_range(0, len(scores))))
            frame_count += len(scores)
    indexes = [index for index in range(len(rows)) if index % 5 != 3]
    scores = FrameScores(windows, windows[0][1].shape[1])
    words = align_words(aligner, scores, [rows[index].sentence for index in indexes])
    is_spoken = np.array([index % 5 != 1 for index in indexes for _ in rows[index].sentence.split()])
    is_found = np.array(list(map(is_aligned, words)))
    print(
        f"{name}: {is_found[is_spoken].sum()} of {is_spoken.sum()} spoken words are timed, "
        f"{(~is_found[~is_spoken]).sum()} of {(~is_spoken).sum()} absent words are marked"
    )


def measure_scale(aligner, text_path, hours):
    """Align real text with generated scores in which 30% of the letters are wrong."""
    alphabet = read_configuration(find_model("so")).alphabet
    label_count, frames_per_letter = alphabet.label_count, 4
    generator = np.random.default_rng(0)
    sentences, windows, frame_count = [], [], 0
    for sentence in text_path.read_text(encoding="utf-8").splitlines():
        tokens = aligner.language.expand_text(sentence)
        labels = np.array([label for token in tokens for label in alphabet.encode_word(token.text)], int)
        is_wrong = generator.random(len(labels)) < 0.3
        labels[is_wrong] = generator.integers(2, label_count, is_wrong.sum())
        frame_labels = np.zeros(frames_per_letter * len(labels) + 25, int)
        frame_labels[frames_per_letter * np.arange(len(labels))] = labels
        sentences.append(sentence)
        windows.append((frame_count, frame_labels))
        frame_count += len(frame_labels)
        if frame_count * FRAME_DURATION > 3600 * hours:
            break
    log_probs = np.where(np.eye(label_count), 0, -4).astype(np.float32)
    for is_traced in (False, True):
        if is_traced:
            tracemalloc.start()
        start_time = time.process_time()
        scores = FrameScores(((frame, log_probs[labels]) for frame, labels in windows), label_count)
        words = align_words(aligner, scores, sentences)
        if not is_traced:
            seconds = time.process_time() - start_time
    print(
        f"{frame_count * FRAME_DURATION / 3600:.1f} h, {len(words)} words: {seconds:.1f} s of CPU, "
        f"peak {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB, "
        f"{np.mean(list(map(is_aligned, words))):.1%} timed"
    )
    tracemalloc.stop()


def main(data_directory):
    mboshi_directory = data_directory / "speech" / "mboshi"
    mboshi_aligner, somali_aligner = Aligner("mdw"), Aligner("so")
    measure_onset_delay(mboshi_aligner, mboshi_directory)
    measure_word_starts(mboshi_aligner, mboshi_directory)
    measure_detection(
        mboshi_aligner, sample_rows(mboshi_directory / "test.tsv", TEST_CLIP_COUNT), "mboshi test"
    )
    measure_detection(
        somali_aligner, read_manifest(data_directory / "speech/somali-fleurs/dev.tsv"), "fleurs"
    )
    for hours in (0.3, 3):
        measure_scale(somali_aligner, data_directory / "somali/news.txt", hours)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
