"""Stores what the files beside a recording hold besides its transcript: translations, an index, metadata."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from asr.tables import Row, Table
from asr.transcript import Segment, shift_segment
from ingest.description.cataloging import apply_metadata, fill_empty_metadata
from ingest.description.language_codes import find_named_language
from ingest.description.metadata import Metadata
from ingest.discovery import Source, SourceGroup
from ingest.errors import CurationError, TranscriptError
from ingest.formats import TRANSCRIPT_SUFFIXES, Document, read_document
from ingest.formats.catalog.columns import guess_targets
from ingest.formats.catalog.entries import parse_entries
from ingest.models import Chapter, Master, PassageState, Recording, Tier, User
from ingest.supplied_transcripts import get_covered_range, store_supplied_transcript
from ingest.transcripts.chapters import list_chapters, replace_chapters
from ingest.transcripts.passages import CompletePassage, write_passages

ANNOTATED_SUFFIXES = (".eaf", ".xml")  # ELAN and OHMS.


def store_companions(
    recording: Recording,
    part: Source | SourceGroup,
    masters: Sequence[Master],
    notices: list[str],
    user: User | None,
) -> None:
    """Times count from the first of `masters`. An unreadable file gets a notice, and keeps no audio out."""
    translations: dict[str, list[Segment]] = {}
    for path, language, document in _read_tagged_documents(part.companion_paths, notices):
        if language != recording.language:
            translations.setdefault(language, document.segments or document.untimed_lines)
        elif document.segments and not part.transcript_paths:
            store_supplied_transcript(recording, document.segments, masters)
        else:
            notices.append(f"{path.name} is ignored: it is in the spoken language, so it is no translation")
    tagged_languages = set(translations)
    for document in _read_annotated_documents(part.transcript_paths):
        for segment in document.translations:
            if segment.language not in tagged_languages:
                translations.setdefault(segment.language, []).append(segment)
        _store_index(recording, document, masters, notices, user)
        _store_metadata(recording, document, masters, user)
    for language, segments in translations.items():
        _store_translation(recording, language, segments, masters)


def _read_tagged_documents(paths: Sequence[Path], notices: list[str]) -> Iterator[tuple[Path, str, Document]]:
    """Yield files such as tape.fr.vtt with their language, the preferred formats first."""
    for path in sorted(paths, key=lambda path: TRANSCRIPT_SUFFIXES.index(path.suffix.lower())):
        stem, _dot, tag = path.stem.rpartition(".")
        if language := find_named_language(tag):
            try:
                yield path, language, read_document(path, stem)
            except TranscriptError as error:
                notices.append(f"{error}, so it is ignored")
        else:
            notices.append(f"{path.name} is ignored: {tag!r} is not a language code")


def _read_annotated_documents(paths: Sequence[Path]) -> list[Document]:
    documents = []
    for path in paths:
        if path.suffix.lower() in ANNOTATED_SUFFIXES:
            try:
                documents.append(read_document(path, path.stem))
            except TranscriptError:  # Reading it as a transcript has reported the error.
                continue
    return documents


def _store_translation(
    recording: Recording, language: str, segments: Sequence[Segment], masters: Sequence[Master]
) -> None:
    """An untimed line spans all the audio, so any redaction in that audio withholds it."""
    start, end = get_covered_range(masters)
    duration = masters[-1].start + masters[-1].duration - start
    is_timed = any(segment.end for segment in segments)
    timed = segments if is_timed else [replace(segment, end=duration, words=()) for segment in segments]
    added = [
        CompletePassage(0, shift_segment(replace(segment, language=language), start))
        for segment in timed
        if start + segment.start < end
    ]
    previous = recording.passages.filter(tier=Tier.TRANSLATION, language=language, state=PassageState.OUTPUT)
    removed_ids = [pk for pk, position in previous.values_list("pk", "start") if start <= position < end]
    write_passages(recording, removed_ids, added, Tier.TRANSLATION)


def _store_index(
    recording: Recording, document: Document, masters: Sequence[Master], notices: list[str], user: User | None
) -> None:
    """Chapters that the audio has already may be a librarian's work, so they stay."""
    start, end = get_covered_range(masters)
    stored = list_chapters(recording) if document.index_points else []
    if not document.index_points or any(start <= chapter.start < end for chapter in stored):
        return
    chapters = [
        Chapter(
            start=start + point.start, title=point.title, summary=point.summary, keywords=list(point.keywords)
        )
        for point in document.index_points
        if start + point.start < end
    ]
    try:
        replace_chapters(recording, stored + chapters, user)
    except CurationError as error:
        notices.append(f"its index is ignored: {error}")


def _store_metadata(
    recording: Recording, document: Document, masters: Sequence[Master], user: User | None
) -> None:
    if not document.catalog_record:
        return
    table = Table(Row(0, list(document.catalog_record)), [Row(1, list(document.catalog_record.values()))])
    metadata = parse_entries(table, guess_targets(table))[0].metadata
    fill_empty_metadata(recording, metadata, user)
    if metadata.title and recording.title == PurePath(masters[0].original_name).stem:
        apply_metadata(recording, Metadata(title=metadata.title), user)
