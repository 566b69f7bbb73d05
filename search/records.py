"""Analyzes a recording into the field values of its index documents."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any

from languages import Language, get_language, resolve_language_code
from search.analysis import PLACEHOLDER
from search.concordance import pack_concordance
from search.documents import SPEECH_TIER, PassageText, RecordingDocument, RecordingSummary
from search.layout import AnalyzedContent, analyze_passages
from search.metadata_terms import analyze_value, has_terms
from search.query import Scope
from search.schema import Level, format_catalog_access, get_field_name
from search.sounds import fold_sounds, fold_word_sounds, list_continuations, list_pair_keys

MIN_VOCABULARY_CONFIDENCE = 70  # Hundredths.
UNDATED_SORT_DAY = 1 << 22  # Greater than the ordinal of any date.

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class RecordingRecords:
    """Values by field name; see search.schema.

    `catalog_copy` is the recording without its passages. A viewer who may see only the metadata searches it
    instead of `recording`, so no match, count, facet or suggestion can depend on the content.
    """

    recording: Record
    passages: list[Record]
    catalog_copy: Record | None = None


def build_records(document: RecordingDocument) -> RecordingRecords:
    content = analyze_passages(document.passages) if document.passages else None
    filter_values = _build_filter_values(document)
    passages, catalog_copy = [], None
    if content:
        languages = {code: get_language(code) for code in _list_language_codes(document.passages.values())}
        passages = [
            {**filter_values, "id": pk, **_build_sound_values(passage, words, languages[passage.language])}
            for (pk, passage), words in zip(document.passages.items(), content.passage_words, strict=True)
            if passage.tier == SPEECH_TIER
        ]
    if document.has_catalog_copy:
        catalog_copy = build_records(replace(document, passages={}, has_catalog_copy=False)).recording
        catalog_copy["access"] = [format_catalog_access(document.recording.access)]
    record = {
        **filter_values,
        **_build_text_values(document, filter_values.get("speaker", []), content),
        **compute_sort_keys(document.recording),
        "id": document.recording.id,
        "duration": round(document.recording.duration) if passages else 0,
        "text_language": _resolve_language_codes(
            {document.recording.language, *_list_language_codes(document.passages.values())}
        ),
    }
    return RecordingRecords(record, passages, catalog_copy)


def compute_sort_keys(recording: RecordingSummary) -> dict[str, int]:
    """Return the ascending key of each date order: undated recordings last, and ties broken by id."""
    day = recording.earliest_date.toordinal() if recording.earliest_date else 0
    return {
        "newest": (UNDATED_SORT_DAY - day) << 32 | recording.id,
        "oldest": (day or UNDATED_SORT_DAY) << 32 | recording.id,
    }


def _build_filter_values(document: RecordingDocument) -> Record:
    recording, date = document.recording, document.recording.earliest_date
    speech = [passage for passage in document.passages.values() if passage.tier == SPEECH_TIER]
    language_codes = {recording.language, *document.other_languages, *_list_language_codes(speech)}
    keywords = {
        "recording": [recording.public_id],
        "access": [recording.access],
        "year": [f"{date.year:04}"] if date else [],
        "collection": [recording.collection] if recording.collection else [],
        "language": _resolve_language_codes(language_codes),
        "speaker": sorted({passage.speaker for passage in speech} - {""}),
        "transcript_status": [recording.transcript_status],
        **{kind: sorted(set(names)) for kind, names in document.terms.items()},
    }
    return {
        "recording_id": recording.id,
        "day": date.toordinal() if date else 0,
        **{field: values for field, values in keywords.items() if values},
    }


def _list_language_codes(passages: Iterable[PassageText]) -> set[str]:
    return {passage.language for passage in passages}


def _resolve_language_codes(codes: set[str]) -> list[str]:
    return sorted(set(map(resolve_language_code, codes)) - {""})


def _build_text_values(
    document: RecordingDocument, speakers: list[str], content: AnalyzedContent | None
) -> Record:
    metadata = _analyze_metadata(document, speakers)
    vocabulary = set(metadata.get(get_field_name(Scope.METADATA, Level.WRITTEN), "").split())
    speech: Mapping[Level, list[str]] = {}
    if content:
        speech = {level: terms for level, terms in content.terms.items() if has_terms(terms)}
        is_confident = content.layout.confidences >= MIN_VOCABULARY_CONFIDENCE
        vocabulary.update(compress(content.terms[Level.WRITTEN], is_confident.tolist()))
    return {
        **metadata,
        **{get_field_name(Scope.SPEECH, level): " ".join(terms) for level, terms in speech.items()},
        "vocabulary": list(vocabulary - {PLACEHOLDER}),
        "concordance": pack_concordance(speech, content.layout if content else None, metadata),
    }


def _analyze_metadata(document: RecordingDocument, speakers: list[str]) -> dict[str, str]:
    """Return the space-separated terms of each metadata field that has any."""
    recording = document.recording
    texts = {
        Scope.TITLE: [recording.title, *document.other_titles],
        Scope.SPEAKER: speakers,
        Scope.COLLECTION: [recording.collection],
        Scope.METADATA: [
            recording.description,
            recording.identifier,
            *re.findall(r"\d{4}", recording.date),
            *(name for names in document.terms.values() for name in names),
            *document.other_texts,
        ],
    }
    language = get_language(recording.language)
    values = {
        scope: [analyze_value(text, language) for text in scope_texts if text]
        for scope, scope_texts in texts.items()
    }
    values[Scope.METADATA] = [value for scope_values in values.values() for value in scope_values]
    # The placeholder keeps a phrase from running across two values.
    return {
        get_field_name(scope, level): f" {PLACEHOLDER} ".join(filter(None, sequences))
        for scope, scope_values in values.items()
        for level, sequences in zip(Level, zip(*scope_values, strict=True), strict=False)
        if any(sequences)
    }


def _build_sound_values(passage: PassageText, words: list[str], language: Language) -> Record:
    """Index the open-vocabulary letters in full, and of the normalized `words` only their own keys."""
    word_keys = list(filter(None, map(fold_word_sounds, words)))
    letter_keys = fold_sounds(passage.letters).split()
    keys = letter_keys or word_keys
    continuations = list_continuations(keys)
    sounds = "".join(continuations)
    return {
        "sounds": " ".join([*word_keys, *letter_keys, *list_pair_keys(keys, continuations)]),
        "roots": " ".join(language.root_rule.split_roots(sounds)) if language.root_rule else "",
        "ngrams": sounds,
    }
