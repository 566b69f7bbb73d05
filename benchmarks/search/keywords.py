"""Chooses the queries of spoken term detection: the words that were said, and as many that were not."""

import random
from collections import Counter
from pathlib import Path

from benchmarks.search.generate import read_vocabulary
from benchmarks.search.speech import Clip
from languages import get_language

MIN_KEYWORD_LENGTH = 5
ABSENT_VOCABULARY_SIZE = 20_000  # The most frequent words of the news text, which omits most misspellings.


def count_words(text: str) -> Counter[str]:
    return Counter(token.text for token in get_language("so").tokenize_text(text))


def list_stems(text: str) -> set[str]:
    return set(map(get_language("so").stem_word, count_words(text)))


def list_present_words(clips: list[Clip]) -> list[str]:
    words = {word for clip in clips for word in count_words(clip.sentence)}
    return sorted(word for word in words if len(word) >= MIN_KEYWORD_LENGTH and not word[0].isdigit())


def choose_absent_words(data_directory: Path, clips: list[Clip], count: int) -> list[str]:
    """Sample news words that no sentence contains. Inflections of the spoken words are not excluded."""
    spoken_words = {word for clip in clips for word in count_words(clip.sentence)}
    vocabulary = read_vocabulary(data_directory / "somali" / "news.txt")[:ABSENT_VOCABULARY_SIZE]
    words = [word for word in vocabulary if len(word) >= MIN_KEYWORD_LENGTH and word not in spoken_words]
    return random.Random(0).sample(words, count)
