"""The immutable transcript values that every stage passes on. Times are seconds in the original file."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from asr.posteriors import Posteriors


@dataclass(frozen=True, slots=True)
class Word:
    start: float
    end: float
    text: str
    confidence: float = 1.0
    roots: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Root:
    """A root of the open-vocabulary letter sequence, independent of the lexicon."""

    start: float
    end: float
    text: str


@dataclass(frozen=True, slots=True)
class Segment:
    """A few seconds of speech. Only decoded segments have `letters`, `roots` and `posteriors`."""

    start: float
    end: float
    text: str
    language: str
    words: tuple[Word, ...] = ()
    speaker: str | None = None
    letters: str = ""  # Greedy CTC output, with a space at each word separator.
    roots: tuple[Root, ...] = ()
    posteriors: Posteriors | None = None  # Frame 0 is at `start`.
    is_language_uncertain: bool = False  # `language` was detected, and a person should check it.


def shift_segment(segment: Segment, offset: float) -> Segment:
    """Return `segment` with all its times `offset` seconds later."""
    if not offset:
        return segment

    def shift_times(span: Segment | Word | Root) -> dict[str, Any]:
        return {"start": round(span.start + offset, 3), "end": round(span.end + offset, 3)}

    words = tuple(replace(word, **shift_times(word)) for word in segment.words)
    roots = tuple(replace(root, **shift_times(root)) for root in segment.roots)
    return replace(segment, **shift_times(segment), words=words, roots=roots)


def serialize_transcript(segments: Iterable[Segment]) -> dict[str, Any]:
    """Return the documented JSON form of a transcript."""
    return {"segments": [_serialize_segment(segment) for segment in segments]}


def _serialize_segment(segment: Segment) -> dict[str, Any]:
    return {
        **_serialize_span(segment),
        "speaker": segment.speaker,
        "language": segment.language,
        **({"is_language_uncertain": True} if segment.is_language_uncertain else {}),
        "words": [
            {**_serialize_span(word), "confidence": round(word.confidence, 3), "roots": list(word.roots)}
            for word in segment.words
        ],
        "roots": [_serialize_span(root) for root in segment.roots],
    }


def _serialize_span(span: Segment | Word | Root) -> dict[str, Any]:
    return {"start": round(span.start, 3), "end": round(span.end, 3), "text": span.text}
