"""Aligns lines or cues of text with frame scores. A word that is not in the audio gets confidence 0."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from asr.alignment.scores import FrameScores
from asr.alignment.spelling import Speller
from asr.alignment.word_timing import WordTiming, time_phrases
from asr.encoder.filterbank import FRAME_DURATION
from asr.transcript import Segment, Word

# In letters. A phrase is found or missed as a whole; short ones match by chance.
MIN_PHRASE_LENGTH = 12
MAX_PHRASE_LENGTH = 32
# In words. A paragraph is divided at a sentence end after the first count, and anywhere after the second.
MIN_SEGMENT_LENGTH = 12
MAX_SEGMENT_LENGTH = 30
MAX_SEGMENT_PAUSE = 3.0  # Seconds.
CUE_TOLERANCE = 1.0  # Seconds by which a cue's speech may lie outside it.
CLAUSE_END = re.compile(r"[,;:،؛]\W{0,3}\Z")
SENTENCE_END = re.compile(r"[.!?…؟]\W{0,3}\Z")


class _Phrase(NamedTuple):
    texts: list[str]
    labels: list[list[int]]


def is_aligned(word: Word) -> bool:
    return word.confidence > 0


def align_lines(scores: FrameScores, lines: Sequence[Segment], speller: Speller) -> list[Segment]:
    """Time untimed `lines`. Text that is not in the audio forms segments of zero duration."""
    phrases_by_line = [_split_phrases(line.text, speller) for line in lines]
    labels = [phrase.labels for phrases in phrases_by_line for phrase in phrases]
    timings = iter(time_phrases(scores, labels, range(len(scores))))
    segments = []
    time = 0.0
    for line, phrases in zip(lines, phrases_by_line, strict=True):
        phrase_words = []
        for phrase in phrases:
            phrase_words.append(_build_words(phrase, next(timings), time))
            time = phrase_words[-1][-1].end
        for words in _group_phrases(phrase_words):
            text = " ".join(word.text for word in words)
            segments.append(
                replace(line, start=words[0].start, end=words[-1].end, text=text, words=tuple(words))
            )
    return segments


def align_cue(scores: FrameScores, cue: Segment, speller: Speller) -> Segment:
    """Time the words of `cue` near its span. If none is found there, the cue keeps its span."""
    phrases = _split_phrases(cue.text, speller)
    start_frame = max(round((cue.start - CUE_TOLERANCE) / FRAME_DURATION), 0)
    frames = range(start_frame, min(round((cue.end + CUE_TOLERANCE) / FRAME_DURATION), len(scores)))
    timings = time_phrases(scores, [phrase.labels for phrase in phrases], frames)
    if not any(timings):
        return replace(cue, words=tuple(replace(word, confidence=0.0) for word in cue.words))
    start = next(timing[0].start for timing in timings if timing)
    words: list[Word] = []
    for phrase, timing in zip(phrases, timings, strict=True):
        words += _build_words(phrase, timing, words[-1].end if words else start)
    return replace(cue, start=start, end=words[-1].end, words=tuple(words))


def _split_phrases(text: str, speller: Speller) -> list[_Phrase]:
    phrases: list[_Phrase] = []
    is_complete = True
    for word, labels in zip(text.split(), speller.spell_words(text), strict=True):
        if not phrases or (is_complete and labels):
            phrases.append(_Phrase([], []))
            length = 0
        phrases[-1].texts.append(word)
        phrases[-1].labels.append(labels)
        length += len(labels)
        ends_clause = bool(SENTENCE_END.search(word) or CLAUSE_END.search(word))
        is_complete = length >= (MIN_PHRASE_LENGTH if ends_clause else MAX_PHRASE_LENGTH)
    if len(phrases) > 1 and length < MIN_PHRASE_LENGTH:
        last = phrases.pop()
        phrases[-1] = _Phrase(phrases[-1].texts + last.texts, phrases[-1].labels + last.labels)
    return phrases


def _build_words(phrase: _Phrase, timings: list[WordTiming] | None, previous_end: float) -> list[Word]:
    if timings is None:
        return [Word(previous_end, previous_end, text, 0.0) for text in phrase.texts]
    return [
        Word(start, end, text, confidence)
        for text, (start, end, confidence) in zip(phrase.texts, timings, strict=True)
    ]


def _group_phrases(phrases: Sequence[list[Word]]) -> Iterator[list[Word]]:
    words: list[Word] = []
    for phrase in phrases:
        if words and (
            is_aligned(words[-1]) != is_aligned(phrase[0])
            or phrase[0].start - words[-1].end > MAX_SEGMENT_PAUSE
            or len(words)
            >= (MIN_SEGMENT_LENGTH if SENTENCE_END.search(words[-1].text) else MAX_SEGMENT_LENGTH)
        ):
            yield words
            words = []
        words += phrase
    if words:
        yield words
