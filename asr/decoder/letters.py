"""The open-vocabulary output: greedy letters, and the timed roots that they form."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, Alphabet
from languages import Language


@dataclass(frozen=True, slots=True)
class FrameSpan:
    text: str
    start_frame: int
    end_frame: int


def decode_letters(log_probs: NDArray[np.float32], alphabet: Alphabet) -> list[FrameSpan]:
    """Return the best label of each frame, without blanks and repetitions. A separator is a space."""
    labels = log_probs.argmax(axis=1)
    letters = []
    for label, run in groupby(np.flatnonzero(labels != BLANK).tolist(), labels.__getitem__):
        frames = list(run)
        letters.append(FrameSpan(alphabet.get_letter(label), frames[0], frames[-1] + 1))
    return letters


def join_letters(letters: list[FrameSpan]) -> str:
    return "".join(letter.text for letter in letters).strip()


def extract_text_roots(text: str, language: Language) -> tuple[str, ...]:
    """Return the roots of written `text`, which may have capitals and punctuation."""
    return tuple(
        root for token in language.tokenize_text(text) for root in language.extract_roots(token.text)
    )


def group_roots(letters: list[FrameSpan], language: Language) -> Iterator[FrameSpan]:
    for is_separator, run in groupby(letters, lambda letter: letter.text == " "):
        if is_separator:
            continue
        # A digraph has two characters, so index the spans by character.
        word_letters = list(run)
        spans = [letter for letter in word_letters for _ in letter.text]
        offset = 0
        for root in language.extract_roots(join_letters(word_letters)):
            last_index = min(offset + len(root), len(spans)) - 1
            yield FrameSpan(root, spans[min(offset, last_index)].start_frame, spans[last_index].end_frame)
            offset += len(root)
