"""Analyzes a recording into the field values of its index documents."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from languages import Language, get_language
from search.analysis import PLACEHOLDER, AnalyzedText, analyze_text, detect_metadata_language
from search.concordance import Layout
from search.documents import PassageText, RecordingDocument, RecordingSummary
from search.query import Scope
from search.schema import Level, get_field_name
from search.sounds import fold_sounds, fold_word_sounds, list_continuations, list_pair_keys

MIN_VOCABULARY_CONFIDENCE = 70  # Hundredths.
UNDATED_SORT_DAY = 1 << 22  # Greater than the ordinal of any date.

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class RecordingRecords:
    """Values by field name; see search.schema."""

    recording: Record
    passages: list[Record]


def build_records(document: RecordingDocument) -> RecordingRecords:
    recording, passage_texts = document.recording, document.passages.values()
    languages = {code: get_language(code) for code in {passage.language for passage in passage_texts}}
    speakers = sorted({passage.speaker for passage in passage_texts if passage.speaker})
    shared = _build_filter_values(recording, speakers, [language.code for language in languages.values()])
    speech: dict[Level, list[str]] = {level: [] for level in Level}
    layout_builder = _LayoutBuilder()
    passages = []
    for passage_id, passage in document.passages.items():
        language = languages[passage.language]
        analysis = analyze_text(passage.text, language)
        for level, sequence in analysis.terms.items():
            speech[level] += sequence
        layout_builder.add_passage(passage_id, passage, analysis)
        passages.append({**shared, "id": passage_id, **_build_sound_values(passage, analysis, language)})
    layout = layout_builder.build_layout()
    terms = {Scope.SPEECH: speech, **_analyze_metadata(recording, speakers)}
    confident_words = compress(
        speech[Level.WRITTEN], (layout.confidences >= MIN_VOCABULARY_CONFIDENCE).tolist()
    )
    record = {
        **shared,
        **{
            get_field_name(scope, level): " ".join(sequence)
            for scope, sequences in terms.items()
            for level, sequence in sequences.items()
            if sequence.count(PLACEHOLDER) < len(sequence)
        },
        "id": recording.id,
        "vocabulary": sorted({*confident_words, *terms[Scope.METADATA][Level.WRITTEN]} - {PLACEHOLDER}),
        "layout": layout.pack(),
        "duration": round(recording.duration),
        **compute_sort_keys(recording),
    }
    return RecordingRecords(record, passages)


def compute_sort_keys(recording: RecordingSummary) -> dict[str, int]:
    """Return the ascending key of each date order: undated recordings last, and ties broken by id."""
    day = recording.earliest_date.toordinal() if recording.earliest_date else 0
    return {
        "newest": (UNDATED_SORT_DAY - day) << 32 | recording.id,
        "oldest": (day or UNDATED_SORT_DAY) << 32 | recording.id,
    }


def _build_filter_values(recording: RecordingSummary, speakers: list[str], languages: list[str]) -> Record:
    date = recording.earliest_date
    return {
        "recording_id": recording.id,
        "recording": [recording.public_id],
        "access": [recording.access],
        "day": date.toordinal() if date else 0,
        "year": [f"{date.year:04}"] if date else [],
        "collection": [recording.collection] if recording.collection else [],
        "language": sorted({get_language(recording.language).code, *languages} - {""}),
        "speaker": speakers,
        "subject": sorted(set(recording.subjects)),
        "transcript_status": [recording.transcript_status],
    }


def _analyze_metadata(
    recording: RecordingSummary, speakers: list[str]
) -> dict[Scope, dict[Level, list[str]]]:
    values = {
        Scope.TITLE: [recording.title],
        Scope.SPEAKER: speakers,
        Scope.COLLECTION: [recording.collection],
    }
    other_values = [recording.description, recording.date[:4], *recording.subjects]
    values[Scope.METADATA] = [recording.title, recording.collection, *speakers, *other_values]
    terms: dict[Scope, dict[Level, list[str]]] = {scope: {level: [] for level in Level} for scope in values}
    for scope, texts in values.items():
        for text in filter(None, texts):
            analysis = analyze_text(text, detect_metadata_language(text, recording.language))
            for level in Level:
                # The placeholder keeps a phrase from running across two values.
                terms[scope][level] += [*analysis.terms[level], PLACEHOLDER]
    return terms


class _LayoutBuilder:
    def __init__(self) -> None:
        self._passage_starts: dict[int, int] = {}
        self._word_columns: tuple[list[int], ...] = ([], [], [])  # Starts, ends and confidences.
        self._first_sources: list[int] = []
        self._last_sources: list[int] = []

    def add_passage(self, passage_id: int, passage: PassageText, analysis: AnalyzedText) -> None:
        offset, written, normalized = (
            len(self._word_columns[0]),
            analysis.written_tokens,
            analysis.normalized_tokens,
        )
        self._passage_starts[passage_id] = offset
        columns = [passage.starts, passage.ends, passage.confidences]
        if analysis.terms[Level.WRITTEN] != passage.words:
            indexes = passage.locate_words([token.start for token in written])
            columns = [[column[index] for index in indexes] for column in columns]
        for values, column in zip(self._word_columns, columns, strict=True):
            values += column
        ends = [token.end for token in written]
        if ends == [token.end for token in normalized]:
            self._first_sources += range(offset, offset + len(ends))
            self._last_sources += range(offset, offset + len(ends))
            return
        # A symbol such as % is spoken but is no written token, so positions are clamped to the passage.
        starts, last_index = [token.start for token in written], max(len(written) - 1, 0)
        self._first_sources += [
            offset + bisect_right(ends, token.start, 0, last_index) for token in normalized
        ]
        self._last_sources += [offset + bisect_left(starts, token.end) - 1 for token in normalized]

    def build_layout(self) -> Layout:
        starts, ends, confidences = np.array(self._word_columns, np.int64)
        first_sources = np.array(self._first_sources, np.int32)
        return Layout(
            np.array(list(self._passage_starts), np.int64),
            np.array(list(self._passage_starts.values()), np.int32),
            ((starts + ends) / 2000).astype(np.float32),
            (confidences // 10).clip(0, 100).astype(np.uint8),
            first_sources,
            np.maximum(first_sources, np.array(self._last_sources, np.int32)),
        )


def _build_sound_values(passage: PassageText, analysis: AnalyzedText, language: Language) -> Record:
    """Index the open-vocabulary letters in full, and of the words only their own keys."""
    word_keys = list(filter(None, map(fold_word_sounds, analysis.terms[Level.NORMALIZED])))
    letter_keys = fold_sounds(passage.letters).split()
    keys = letter_keys or word_keys
    continuations = list_continuations(keys)
    roots = language.root_rule.split_roots("".join(continuations)) if language.root_rule else ()
    return {
        "sounds": " ".join([*word_keys, *letter_keys, *list_pair_keys(keys, continuations)]),
        "roots": " ".join(roots),
        "ngrams": ["".join(continuations)],
    }
