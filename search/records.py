"""Analyzes a recording into the field values of its index documents."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from asr.transcript import Segment, Word
from languages import Language, Token, get_language
from search.analysis import PLACEHOLDER, AnalyzedText, analyze_text, detect_metadata_language
from search.concordance import Layout
from search.documents import RecordingDocument, RecordingSummary
from search.query import Scope
from search.schema import Level, get_field_name
from search.sounds import fold_sounds, list_sound_terms

MIN_VOCABULARY_CONFIDENCE = 70  # Hundredths.
UNDATED_SORT_DAY = 1 << 22  # Greater than the ordinal of any date.

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class RecordingRecords:
    """Values by field name; see search.schema."""

    recording: Record
    passages: list[Record]


def build_records(document: RecordingDocument) -> RecordingRecords:
    recording, segments = document.recording, list(document.passages.values())
    languages = {code: get_language(code) for code in {segment.language for segment in segments}}
    speakers = sorted({segment.speaker for segment in segments if segment.speaker})
    shared = _build_filter_values(recording, speakers, [language.code for language in languages.values()])
    analyses = [analyze_text(join_words(segment), languages[segment.language]) for segment in segments]
    layout = _build_layout(document, analyses)
    speech = {level: [term for analysis in analyses for term in analysis.terms[level]] for level in Level}
    terms = {Scope.SPEECH: speech, **_analyze_metadata(recording, speakers)}
    confident_positions = np.flatnonzero(layout.confidences >= MIN_VOCABULARY_CONFIDENCE).tolist()
    vocabulary = {*map(speech[Level.WRITTEN].__getitem__, confident_positions)}
    record = {
        **shared,
        **{
            get_field_name(scope, level): " ".join(sequence)
            for scope, sequences in terms.items()
            for level, sequence in sequences.items()
            if any(term != PLACEHOLDER for term in sequence)
        },
        "id": recording.id,
        "vocabulary": sorted(vocabulary.union(terms[Scope.METADATA][Level.WRITTEN]) - {PLACEHOLDER}),
        "layout": layout.pack(),
        "duration": round(recording.duration),
        **compute_sort_keys(recording),
    }
    passages = [
        {**shared, "id": passage_id, **_build_sound_values(segment, analysis, languages[segment.language])}
        for passage_id, segment, analysis in zip(document.passages, segments, analyses, strict=True)
    ]
    return RecordingRecords(record, passages)


def compute_sort_keys(recording: RecordingSummary) -> dict[str, int]:
    """Return the ascending key of each date order: undated recordings last, and ties broken by id."""
    day = recording.earliest_date.toordinal() if recording.earliest_date else 0
    return {
        "newest": (UNDATED_SORT_DAY - day) << 32 | recording.id,
        "oldest": (day or UNDATED_SORT_DAY) << 32 | recording.id,
    }


def get_words(segment: Segment) -> Sequence[Word]:
    """Return the timed words of `segment`; one word that spans it when only its text is known."""
    return segment.words or (Word(segment.start, segment.end, segment.text),)


def join_words(segment: Segment) -> str:
    """Return the text that is analyzed and displayed. Unlike `segment.text`, it maps to timed words."""
    return " ".join([word.text for word in get_words(segment)])


def find_token_words(segment: Segment, tokens: Sequence[Token]) -> list[Word]:
    """Return the word that each token of `join_words(segment)` lies in."""
    words = get_words(segment)
    word_ends = list(accumulate([len(word.text) + 1 for word in words]))
    return [words[bisect_right(word_ends, token.start)] for token in tokens]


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


def _build_layout(document: RecordingDocument, analyses: list[AnalyzedText]) -> Layout:
    words: list[Word] = []
    passage_starts, first_sources, last_sources = [], [], []
    for segment, analysis in zip(document.passages.values(), analyses, strict=True):
        offset, written, normalized = len(words), analysis.written_tokens, analysis.normalized_tokens
        passage_starts.append(offset)
        words += find_token_words(segment, written)
        starts, ends = [token.start for token in written], [token.end for token in written]
        # A symbol such as % is spoken but is no written token, so positions are clamped to the passage.
        last_index = max(len(written) - 1, 0)
        firsts = [offset + bisect_right(ends, token.start, hi=last_index) for token in normalized]
        first_sources += firsts
        last_sources += map(
            max, firsts, [offset + bisect_left(starts, token.end) - 1 for token in normalized]
        )
    return Layout(
        np.array(list(document.passages), np.int64),
        np.array(passage_starts, np.int32),
        np.array([(word.start + word.end) / 2 for word in words], np.float32),
        np.rint(np.array([word.confidence for word in words]).clip(0, 1) * 100).astype(np.uint8),
        np.array(first_sources, np.int32),
        np.array(last_sources, np.int32),
    )


def _build_sound_values(segment: Segment, analysis: AnalyzedText, language: Language) -> Record:
    """Index the sounds of both hypotheses: the words and the open-vocabulary letters."""
    texts = [fold_sounds(text) for text in (" ".join(analysis.terms[Level.NORMALIZED]), segment.letters)]
    keys = [text.split() for text in texts if text]
    return {
        "sounds": " ".join([term for words in keys for term in list_sound_terms(words)]),
        "roots": " ".join(language.root_rule.split_roots(" ".join(texts))) if language.root_rule else "",
        "ngrams": [fold_sounds("".join(words)) for words in keys],
    }
