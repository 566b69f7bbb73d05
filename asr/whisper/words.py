"""Timed words from Whisper's aligned tokens."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from math import prod

import numpy as np
from numpy.typing import NDArray

from asr.transcript import Word

OPENING_PUNCTUATION = '«“([-–—"'
MIN_PAUSE_DURATION = 0.15


@dataclass(frozen=True, slots=True)
class Piece:
    """The fewest tokens that decode to whole characters. A leading space starts a word."""

    start: float
    end: float
    text: str
    probability: float


def join_pieces(pieces: Iterable[Piece]) -> list[Word]:
    """Attach punctuation to a word, without the pause that its token covers."""
    groups: list[list[Piece]] = []
    for piece in pieces:
        starts_word = piece.text[:1].isspace() and (_is_spoken(piece) or _is_opening(piece))
        if not groups or (starts_word and any(map(_is_spoken, groups[-1]))):
            groups.append([])
        groups[-1].append(piece)
    words = []
    for group in groups:
        if spoken := list(filter(_is_spoken, group)):
            text = "".join("".join(piece.text for piece in group).replace("\ufffd", "").split())
            words.append(Word(spoken[0].start, spoken[-1].end, text, prod(p.probability for p in spoken)))
    return words


def trim_pauses(word: Word, is_speech: NDArray[np.bool_], frame_duration: float) -> Word:
    """Shorten `word` to its longest run of speech frames. The alignment gives pauses to adjacent words."""
    first_frame = int(word.start / frame_duration)
    frames = first_frame + np.flatnonzero(is_speech[first_frame : int(np.ceil(word.end / frame_duration))])
    if len(frames) == 0:
        return word
    run = max(
        np.split(frames, 1 + np.flatnonzero(np.diff(frames) * frame_duration > MIN_PAUSE_DURATION)), key=len
    )
    start, end = int(run[0]) * frame_duration, int(run[-1] + 1) * frame_duration
    return replace(word, start=max(word.start, start), end=min(word.end, end))


def distribute_words(words: Iterable[Word], durations: Sequence[float]) -> list[list[Word]]:
    """Split the words of concatenated windows. Their times become relative to their own window."""
    bounds = np.cumsum([0.0, *durations]).tolist()
    window_words: list[list[Word]] = [[] for _ in durations]
    for word in words:
        index = int(np.searchsorted(bounds[1:-1], (word.start + word.end) / 2, "right"))
        start, end = (
            min(max(time - bounds[index], 0.0), durations[index]) for time in (word.start, word.end)
        )
        window_words[index].append(replace(word, start=start, end=end))
    return window_words


def _is_spoken(piece: Piece) -> bool:
    return any(character.isalnum() for character in piece.text)


def _is_opening(piece: Piece) -> bool:
    return piece.text.strip() in set(OPENING_PUNCTUATION)
