"""The timed index: chapters, mirrored into passages so that they are searchable."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _

from asr.spans import has_overlap
from asr.transcript import Segment
from ingest.errors import CurationError
from ingest.formats.word_times import MAX_TIME
from ingest.models import Chapter, Recording, Tier, User
from ingest.models.audit import record_action
from ingest.transcripts.passages import list_redacted_spans, lock_transcript, replace_passages
from ingest.transcripts.text_limits import clean_text
from ingest.transcripts.time_ranges import validate_time_range

MAX_TITLE_LENGTH = 500
MAX_SUMMARY_LENGTH = 20_000
MAX_KEYWORD_LENGTH = 500


def list_chapters(recording: Recording) -> list[Chapter]:
    """Return every chapter, for staff. Each ends where a later one starts."""
    chapters = list(Chapter.objects.filter(recording=recording))
    start = end = recording.duration
    for chapter in reversed(chapters):
        end = start if chapter.start < start else max(end, chapter.start)
        chapter.end, start = end, chapter.start
    return chapters


def list_public_chapters(recording: Recording) -> list[Chapter]:
    """Omit the chapters that overlap a redaction, since they may describe what it withholds."""
    chapters = list_chapters(recording)
    spans = list_redacted_spans(recording) if chapters else []
    return [chapter for chapter in chapters if not has_overlap(chapter, spans)]


@transaction.atomic
def save_chapter(chapter: Chapter, user: User | None = None) -> None:
    validate_time_range(chapter.recording, chapter.start, MAX_TIME)
    _clean_chapter(chapter)
    if not chapter.title:
        raise CurationError(_("A chapter needs a title."), "title")
    chapter.save()
    mirror_chapters(chapter.recording)
    record_action(user, "save_chapter", chapter.recording, start=chapter.start, title=chapter.title)


@transaction.atomic
def delete_chapter(chapter: Chapter, user: User | None = None) -> None:
    chapter.delete()
    mirror_chapters(chapter.recording)
    details = {"title": chapter.title, "summary": chapter.summary, "keywords": chapter.keywords}
    record_action(user, "delete_chapter", chapter.recording, start=chapter.start, **details)


@transaction.atomic
def replace_chapters(recording: Recording, chapters: Sequence[Chapter], user: User | None = None) -> None:
    """Store an imported index. `chapters` are unsaved, and need no `recording`."""
    recording.chapters.all().delete()
    for chapter in chapters:
        chapter.recording = recording
        _clean_chapter(chapter)
    Chapter.objects.bulk_create(chapters)
    mirror_chapters(recording)
    record_action(user, "replace_chapters", recording, count=len(chapters))


@transaction.atomic
def mirror_chapters(recording: Recording) -> None:
    """Rewrite the chapter tier. Call it too when the recording's duration or language changes."""
    lock_transcript(recording)
    segments = [
        Segment(chapter.start, chapter.end, _join_fields(chapter), recording.language)
        for chapter in list_chapters(recording)
    ]
    replace_passages(recording, segments, Tier.CHAPTER)


def _clean_chapter(chapter: Chapter) -> None:
    chapter.title = clean_text(chapter.title, MAX_TITLE_LENGTH)
    chapter.summary = clean_text(chapter.summary, MAX_SUMMARY_LENGTH)
    keywords = (clean_text(keyword, MAX_KEYWORD_LENGTH) for keyword in chapter.keywords)
    chapter.keywords = list(dict.fromkeys(filter(None, keywords)))


def _join_fields(chapter: Chapter) -> str:
    return " · ".join(filter(None, [chapter.title, chapter.summary, ", ".join(chapter.keywords)]))
