"""Stores librarians' verdicts on search hits, which later searches respect."""

from collections.abc import Collection

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from ingest.errors import CurationError
from ingest.models import HitJudgment, Recording, Redaction, User
from ingest.models.audit import record_action
from ingest.transcripts.text_limits import clean_text
from ingest.transcripts.time_ranges import validate_time_range
from search.documents import Judgment
from search.query import compute_query_key

MAX_KEY_LENGTH = 500
MIN_HIT_DURATION = 0.01  # Seconds. A supplied word may have no duration.


def load_judgments(query_keys: Collection[str]) -> list[Judgment]:
    """Omit verdicts within a redaction: a confirmed hit there would reveal what was said."""
    redactions = Redaction.objects.filter(
        recording=OuterRef("recording"), start__lt=OuterRef("end"), end__gt=OuterRef("start")
    )
    judgments = HitJudgment.objects.filter(~Exists(redactions), query_key__in=list(query_keys))
    return [Judgment(*row) for row in judgments.values_list(*Judgment._fields)]


@transaction.atomic
def judge_hit(
    recording: Recording, query: str, start: float, end: float, is_correct: bool, user: User | None = None
) -> HitJudgment:
    """Replace any earlier verdict at that time on `query`, which is the hit's `query_key`."""
    end = max(end, start + MIN_HIT_DURATION) if end >= start else end
    validate_time_range(recording, start, end)
    query_key = compute_query_key(clean_text(query, MAX_KEY_LENGTH))[:MAX_KEY_LENGTH]
    if not query_key:
        raise CurationError(_("The query has no word."), "query_key")
    recording.hit_judgments.filter(query_key=query_key, start__lt=end, end__gt=start).delete()
    action = "confirm_hit" if is_correct else "reject_hit"
    record_action(user, action, recording, query=query_key, start=start, end=end)
    return recording.hit_judgments.create(query_key=query_key, start=start, end=end, is_correct=is_correct)


@transaction.atomic
def delete_judgment(judgment: HitJudgment, user: User | None = None) -> None:
    judgment.delete()
    record_action(user, "delete_judgment", judgment.recording, query=judgment.query_key, start=judgment.start)
