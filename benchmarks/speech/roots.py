"""The paper's Tables 3 and 4 for the word and root decoders, their trigrams, and confidence calibration.

Usage: python -m benchmarks.speech.roots DATA_DIRECTORY ROOT_MODEL_DIRECTORY
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from asr.audio import read_audio_blocks
from asr.decoder.language_model import (
    SENTENCE_END,
    SENTENCE_START,
    UNKNOWN_WORD,
    extend_context,
    read_language_model,
    score_word,
)
from asr.letter_recognizer import load_letter_recognizer
from asr.manifest import read_manifest
from asr.model import LANGUAGE_MODEL_FILENAME, find_model
from asr.training.somali_text import SENTENCE_BOUNDARY
from asr.transcript import Word
from asr.voice_activity import find_speech_windows
from benchmarks.speech.intervals import format_ratio
from languages import get_language
from languages.corpus import read_corpus_lines

SOMALI = get_language("so")
NEWS_ARTICLE_COUNT = 40
CONFIDENCE_BIN_COUNT = 5


def split_words(text: str) -> list[str]:
    return [token.text for token in SOMALI.expand_text(text)]


def split_normalized_words(text: str) -> list[str]:
    return [token.text for token in SOMALI.normalize_text(text)]


def split_roots(text: str) -> list[str]:
    return [root for word in split_words(text) for root in SOMALI.extract_roots(word)]


def report_errors(name: str, references: list[list[str]], hypotheses: Iterable[list[str]]) -> None:
    counts = [
        Counter(operation.tag for operation in Levenshtein.editops(*pair))
        for pair in zip(references, hypotheses, strict=True)
    ]
    lengths, totals = list(map(len, references)), sum(counts, Counter())
    rates = [100 * totals[tag] / sum(lengths) for tag in ("replace", "delete", "insert")]
    cells = [f"{rate:.1f}" for rate in (100 - rates[0] - rates[1], *rates)]
    print(f"| {name} | {' | '.join(cells)} | {format_ratio([count.total() for count in counts], lengths)} |")


def report_language_model(
    directory: Path, split: Callable[[str], list[str]], texts: dict[str, list[str]]
) -> None:
    """Perplexity leaves out the units that the lexicon lacks."""
    model = read_language_model(directory / LANGUAGE_MODEL_FILENAME)
    table, unit_ids = model.build_table(), {unit: index for index, unit in enumerate(model.words)}
    print(f"{directory.name}: n-grams {model.count_ngrams()}")
    for name, lines in texts.items():
        log_probs, unknown_count = [], 0
        for line in lines:
            context = extend_context(table, 0, SENTENCE_START)
            for unit_id in [*(unit_ids.get(unit, UNKNOWN_WORD) for unit in split(line)), SENTENCE_END]:
                if unit_id == UNKNOWN_WORD:
                    unknown_count += 1
                else:
                    log_probs.append(score_word(table, context, unit_id))
                context = extend_context(table, context, unit_id)
        unknown_share = unknown_count / (unknown_count + len(log_probs) - len(lines))
        print(
            f"  {name}: perplexity {np.exp(-np.mean(log_probs)):.1f}, out of vocabulary {unknown_share:.2%}"
        )


def compute_calibration_error(references: list[list[str]], hypotheses: list[list[Word]]) -> float:
    """A word is correct if the alignment matches it with one of the same normalized spelling."""
    residuals, confidences = [], []
    for reference, words in zip(references, hypotheses, strict=True):
        operations = Levenshtein.editops(reference, [SOMALI.normalize_word(word.text) for word in words])
        wrong_indexes = {operation.dest_pos for operation in operations if operation.tag != "delete"}
        residuals += [word.confidence - (index not in wrong_indexes) for index, word in enumerate(words)]
        confidences += [word.confidence for word in words]
    bins = np.minimum(np.array(confidences) * CONFIDENCE_BIN_COUNT, CONFIDENCE_BIN_COUNT - 1).astype(int)
    return float(np.abs(np.bincount(bins, residuals)).sum() / len(residuals))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("root_model_directory", type=Path)
    arguments = parser.parse_args()
    rows = read_manifest(arguments.data_directory / "speech" / "somali-fleurs" / "dev.tsv")
    sentences = [row.sentence for row in rows]
    word_recognizer, root_recognizer = map(
        load_letter_recognizer, (find_model("so"), arguments.root_model_directory)
    )
    words, roots = [[] for _ in rows], [[] for _ in rows]
    for index, row in enumerate(rows):
        for window in find_speech_windows(read_audio_blocks(row.audio_path)):
            scores = word_recognizer.acoustic_model.score_waveform(window.waveform)
            words[index] += word_recognizer.build_segment(window, scores).words
            roots[index] += root_recognizer.build_segment(window, scores).text.split()
    texts = [" ".join(word.text for word in clip_words) for clip_words in words]

    print("| | Correct | Substituted | Deleted | Inserted | Error rate |")
    for name, split in (("Raw", split_words), ("Normalized", split_normalized_words), ("Roots", split_roots)):
        report_errors(f"{name}, word decoder", list(map(split, sentences)), map(split, texts))
    report_errors("Roots, root decoder", list(map(split_roots, sentences)), roots)
    references = [[SOMALI.normalize_word(word) for word in split_words(sentence)] for sentence in sentences]
    print(f"Expected calibration error: {compute_calibration_error(references, words):.3f}")

    articles = islice(
        read_corpus_lines([arguments.data_directory / "somali" / "news.txt"]), NEWS_ARTICLE_COUNT
    )
    news_sentences = [sentence for article in articles for sentence in SENTENCE_BOUNDARY.split(article)]
    test_texts = {"FLEURS": sentences, "BBC news": news_sentences}
    report_language_model(find_model("so"), split_words, test_texts)
    report_language_model(arguments.root_model_directory, split_roots, test_texts)


if __name__ == "__main__":
    main()
