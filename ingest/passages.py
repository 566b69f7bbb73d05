"""Stores transcript segments as passages and loads them back."""

import hashlib
import json
from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet

from asr.alphabet import Alphabet
from asr.posteriors import Posteriors
from asr.transcript import Segment
from ingest.models import Passage, Recording, StoredAlphabet, Tier
from ingest.models.outbox import record_changes
from ingest.packing import pack_roots, pack_words, unpack_roots, unpack_words

SEGMENT_FIELDS = ("start", "end", "text", "language", "speaker", "words", "letters")
HYPOTHESIS_FIELDS = ("roots", "alphabet_id", "frame_duration", "posteriors")


class StoredSegment(NamedTuple):
    passage_id: int
    recording_id: int
    segment: Segment


@transaction.atomic
def append_passages(recording: Recording, segments: Sequence[Segment], tier: Tier = Tier.SPEECH) -> None:
    alphabets = {segment.posteriors.alphabet for segment in segments if segment.posteriors}
    alphabet_ids = {alphabet: _store_alphabet(alphabet) for alphabet in alphabets}
    Passage.objects.bulk_create(
        Passage(
            recording_id=recording.pk,
            tier=tier,
            start=segment.start,
            end=segment.end,
            text=segment.text,
            language=segment.language,
            speaker=segment.speaker or "",
            words=pack_words(segment.words),
            letters=segment.letters,
            roots=pack_roots(segment.roots),
            alphabet_id=alphabet_ids[segment.posteriors.alphabet] if segment.posteriors else None,
            frame_duration=segment.posteriors.frame_duration if segment.posteriors else 0.0,
            posteriors=segment.posteriors.frames if segment.posteriors else b"",
        )
        for segment in segments
    )
    record_changes([recording.pk])


@transaction.atomic
def replace_passages(recording: Recording, segments: Sequence[Segment], tier: Tier = Tier.SPEECH) -> None:
    recording.passages.filter(tier=tier).delete()
    append_passages(recording, segments, tier)


def load_segments(passages: QuerySet[Passage], *, include_hypotheses: bool = True) -> list[StoredSegment]:
    """Return the segments of `passages`, in its order, without building model instances.

    With `include_hypotheses=False` the timed roots and the posteriors are not read.
    """
    fields = SEGMENT_FIELDS + HYPOTHESIS_FIELDS if include_hypotheses else SEGMENT_FIELDS
    rows = list(passages.values_list("pk", "recording_id", *fields))
    alphabets = load_alphabets() if include_hypotheses and rows else {}
    stored_segments = []
    for pk, recording_id, start, end, text, language, speaker, words, letters, *hypotheses in rows:
        roots, alphabet_id, frame_duration, frames = hypotheses or (b"", None, 0.0, b"")
        posteriors = (
            Posteriors(alphabets[alphabet_id], frame_duration, bytes(frames)) if alphabet_id else None
        )
        segment = Segment(
            start,
            end,
            text,
            language,
            unpack_words(words),
            speaker or None,
            letters,
            unpack_roots(roots),
            posteriors,
        )
        stored_segments.append(StoredSegment(pk, recording_id, segment))
    return stored_segments


def load_transcript(
    recording: Recording, tier: Tier = Tier.SPEECH, *, include_hypotheses: bool = False
) -> list[Segment]:
    passages = recording.passages.filter(tier=tier).order_by("start", "pk")
    return [stored.segment for stored in load_segments(passages, include_hypotheses=include_hypotheses)]


def load_alphabets() -> dict[int, Alphabet]:
    return {stored.pk: stored.to_alphabet() for stored in StoredAlphabet.objects.all()}


def _store_alphabet(alphabet: Alphabet) -> int:
    checksum = hashlib.sha256(json.dumps([alphabet.letters, alphabet.aliases]).encode("ascii")).hexdigest()
    defaults = {"letters": alphabet.letters, "aliases": alphabet.aliases}
    return StoredAlphabet.objects.get_or_create(checksum=checksum, defaults=defaults)[0].pk
