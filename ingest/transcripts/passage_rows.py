"""Converts between segments and the columns of a passage, and between columns and JSON snapshots."""

import hashlib
import json
from base64 import b64decode, b64encode
from typing import Any

from asr.alphabet import Alphabet
from asr.posteriors import Posteriors
from asr.transcript import Segment
from ingest.models import StoredAlphabet
from ingest.transcripts.packing import pack_roots, pack_words, unpack_roots, unpack_words

SEGMENT_FIELDS = ("start", "end", "text", "language", "is_language_uncertain", "speaker", "words", "letters")
HYPOTHESIS_FIELDS = ("roots", "alphabet_id", "frame_duration", "posteriors")
BINARY_FIELDS = ("words", "roots", "posteriors")

Row = dict[str, Any]  # Values by column name.


class RowCodec:
    """Caches alphabets, so use an instance within one transaction."""

    def __init__(self) -> None:
        self._alphabet_ids: dict[Alphabet, int] = {}
        self._alphabets: dict[int, Alphabet] = {}

    def build_row(self, segment: Segment) -> Row:
        posteriors = segment.posteriors
        return {
            "start": segment.start,
            "end": segment.end,
            "text": segment.text,
            "language": segment.language,
            "is_language_uncertain": segment.is_language_uncertain,
            "speaker": segment.speaker or "",
            "words": pack_words(segment.words),
            "letters": segment.letters,
            "roots": pack_roots(segment.roots),
            "alphabet_id": self.store_alphabet(posteriors.alphabet) if posteriors else None,
            "frame_duration": posteriors.frame_duration if posteriors else 0.0,
            "posteriors": posteriors.frames if posteriors else b"",
        }

    def build_segment(self, row: Row) -> Segment:
        """`row` may lack HYPOTHESIS_FIELDS."""
        posteriors = None
        if alphabet_id := row.get("alphabet_id"):
            self._alphabets = self._alphabets or load_alphabets()
            posteriors = Posteriors(
                self._alphabets[alphabet_id], row["frame_duration"], bytes(row["posteriors"])
            )
        return Segment(
            row["start"],
            row["end"],
            row["text"],
            row["language"],
            unpack_words(row["words"]),
            row["speaker"] or None,
            row["letters"],
            unpack_roots(row.get("roots", b"")),
            posteriors,
            row["is_language_uncertain"],
        )

    def build_snapshot(self, segment: Segment) -> Row:
        """Return the segment's row with only JSON types."""
        row = self.build_row(segment)
        return row | {name: b64encode(row[name]).decode("ascii") for name in BINARY_FIELDS}

    def read_snapshot(self, snapshot: Row, *, include_hypotheses: bool = True) -> Segment:
        names = SEGMENT_FIELDS + HYPOTHESIS_FIELDS if include_hypotheses else SEGMENT_FIELDS
        return self.build_segment(
            {name: b64decode(snapshot[name]) if name in BINARY_FIELDS else snapshot[name] for name in names}
        )

    def store_alphabet(self, alphabet: Alphabet) -> int:
        if alphabet not in self._alphabet_ids:
            content = json.dumps([alphabet.letters, alphabet.aliases]).encode("ascii")
            stored, _is_new = StoredAlphabet.objects.get_or_create(
                checksum=hashlib.sha256(content).hexdigest(),
                defaults={"letters": alphabet.letters, "aliases": alphabet.aliases},
            )
            self._alphabet_ids[alphabet] = stored.pk
        return self._alphabet_ids[alphabet]


def load_alphabets() -> dict[int, Alphabet]:
    return {stored.pk: stored.to_alphabet() for stored in StoredAlphabet.objects.all()}
