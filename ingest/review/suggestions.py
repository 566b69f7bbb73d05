"""Visitors' suggestions: storing them, and accepting or rejecting them."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ingest.errors import CurationError
from ingest.models import Passage, PassageState, Recording, RevisionKind, Suggestion, SuggestionStatus, User
from ingest.models.audit import record_action
from ingest.transcripts.corrections import (
    MAX_TEXT_LENGTH,
    ConflictError,
    SegmentEdit,
    get_speech_passages,
    save_correction,
)
from ingest.transcripts.passages import CompletePassage, load_complete_passages, lock_transcript
from ingest.transcripts.text_limits import clean_text

MAX_COMMENT_LENGTH = 1000
MAX_CONTRIBUTOR_LENGTH = 100
MAX_PENDING_COUNT = 2000  # Per recording.
START_TOLERANCE = 0.05  # Seconds by which a page may round a segment's start.


@transaction.atomic
def create_suggestion(
    recording: Recording, start: float, text: str, comment: str = "", contributor: str = ""
) -> Suggestion:
    """Propose `text` for the segment at `start`. The caller checks that the visitor may read it."""
    passage = _select_passages(recording, start).exclude(text="").first()
    if passage is None:
        raise CurationError(_("The transcript has no segment at that time. Reload the page."), "start")
    text, comment = clean_text(text, MAX_TEXT_LENGTH), clean_text(comment, MAX_COMMENT_LENGTH)
    if not text or (text.split() == passage.text.split() and not comment):
        raise CurationError(_("Change the text or add a comment."), "text")
    pending = recording.suggestions.filter(status=SuggestionStatus.PENDING)
    if duplicate := pending.filter(start=passage.start, text=text, comment=comment).first():
        return duplicate
    if pending.count() >= MAX_PENDING_COUNT:
        raise CurationError(_("This recording has too many suggestions awaiting review. Try again later."))
    return recording.suggestions.create(
        start=passage.start,
        end=passage.end,
        original_text=passage.text,
        text=text,
        comment=comment,
        contributor=clean_text(contributor, MAX_CONTRIBUTOR_LENGTH),
    )


def find_suggested_passage(suggestion: Suggestion) -> CompletePassage | None:
    """Return None if the segment has changed since, or has redacted words that the visitor did not see."""
    passages = _select_passages(suggestion.recording, suggestion.start)
    for passage in load_complete_passages(passages, include_hypotheses=False):
        if passage.segment.text == suggestion.original_text:
            return passage
    return None


@transaction.atomic
def accept_suggestion(suggestion: Suggestion, user: User | None, text: str | None = None) -> None:
    """Store the suggested text, or `text` if the librarian amended it."""
    _close_suggestion(suggestion, SuggestionStatus.ACCEPTED, "accept_suggestion", user)
    passage = find_suggested_passage(suggestion)
    if passage is None:
        raise ConflictError([])
    segment = passage.segment
    edit = SegmentEdit(
        segment.start,
        segment.end,
        suggestion.text if text is None else text,
        segment.speaker or "",
        segment.language,
        is_reviewed=passage.state == PassageState.REVIEWED,
    )
    save_correction(suggestion.recording, [passage.passage_id], [edit], user, kind=RevisionKind.SUGGESTION)


@transaction.atomic
def reject_suggestion(suggestion: Suggestion, user: User | None) -> None:
    _close_suggestion(suggestion, SuggestionStatus.REJECTED, "reject_suggestion", user)


def _close_suggestion(
    suggestion: Suggestion, status: SuggestionStatus, action: str, user: User | None
) -> None:
    lock_transcript(suggestion.recording)
    if not Suggestion.objects.filter(pk=suggestion.pk, status=SuggestionStatus.PENDING).update(status=status):
        raise CurationError(_("This suggestion has been reviewed already."))
    record_action(user, action, suggestion.recording, suggestion=suggestion.pk, start=suggestion.start)


def _select_passages(recording: Recording, start: float) -> QuerySet[Passage]:
    passages = get_speech_passages(recording)
    return passages.filter(start__range=(start - START_TOLERANCE, start + START_TOLERANCE)).order_by(
        "start", "pk"
    )
