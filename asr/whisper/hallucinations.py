"""Recognizing text that Whisper did not hear: loops, and the credits of the subtitles it was trained on."""

import re
from collections.abc import Sequence
from itertools import accumulate, groupby

from asr.transcript import Word

# A phrase of up to 12 words, six times or more in a row. A refrain rarely repeats so within 30 seconds.
LOOP = re.compile(r"(?<!\S)((?:\S+ ){1,12}?)\1{5}")
REPEATED_CHARACTERS = re.compile(r"(\w{1,4}?)\1{11}")
SUBTITLE_CREDITS = re.compile(
    r"sous-titr(?:age|es)\W+(?:réalisés? )?(?:para? )?"
    r"(?:la communauté d'amara\.org|st'? ?\d+|mfp|fr \d+|(?:société )?radio-canada)"
    r"|ترجمة نانسي قنقر|اشتركوا في القناة",
    re.IGNORECASE,
)
MIN_WORD_DURATION = 0.03
MAX_COLLAPSED_WORD_COUNT = 3


def has_loop(text: str) -> bool:
    words = re.findall(r"\w+", text.lower())
    return bool(LOOP.search(" ".join(words) + " ") or REPEATED_CHARACTERS.search(text))


def remove_subtitle_credits(words: Sequence[Word]) -> list[Word]:
    spans = [match.span() for match in SUBTITLE_CREDITS.finditer(" ".join(word.text for word in words))]
    offsets = accumulate((len(word.text) + 1 for word in words), initial=0)
    return [
        word
        for word, offset in zip(words, offsets, strict=False)
        if not any(offset < end and start < offset + len(word.text) for start, end in spans)
    ]


def remove_collapsed_words(words: Sequence[Word]) -> list[Word]:
    """Drop long runs of words to which the alignment gave no time, since no audio corresponds to them."""
    kept_words: list[Word] = []
    for is_collapsed, group in groupby(words, lambda word: word.end - word.start < MIN_WORD_DURATION):
        run = list(group)
        if not is_collapsed or len(run) <= MAX_COLLAPSED_WORD_COUNT:
            kept_words += run
    return kept_words
