"""Builds segments and recordings for tests."""

from asr.transcript import Segment, Word
from ingest.description.terms import set_terms
from ingest.models import Access, Collection, Recording, TermKind, TranscriptStatus
from ingest.transcripts.passages import append_passages


def build_segment(text, start=0.0, language="so", speaker=None, word_duration=0.5, confidence=1.0):
    words = tuple(
        Word(start + index * word_duration, start + (index + 1) * word_duration, word, confidence)
        for index, word in enumerate(text.split())
    )
    return Segment(start, start + len(words) * word_duration, text, language, words, speaker)


def create_recording(*segments, title="Warka", language="so", collection=None, subjects=(), **fields):
    """Store a public recording. A string in `segments` becomes a segment at 10 s times its index."""
    segments = [
        build_segment(segment, 10.0 * index, language) if isinstance(segment, str) else segment
        for index, segment in enumerate(segments)
    ]
    defaults = {
        "access": Access.PUBLIC,
        "transcript_status": TranscriptStatus.IMPORTED,
        "duration": max((segment.end for segment in segments), default=0.0) + 1.0,
        "collection": collection and Collection.objects.get_or_create(name=collection)[0],
    }
    recording = Recording.objects.create(title=title, language=language, **(defaults | fields))
    set_terms(recording, TermKind.SUBJECT, subjects)
    append_passages(recording, segments)
    return recording
