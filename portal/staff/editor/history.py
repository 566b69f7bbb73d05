"""The editor's history panel: compares each revision with what it replaced, and restores that."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from ingest.formats.word_times import MAX_TIME
from ingest.models import PassageState, Revision, Role
from ingest.transcripts.corrections import read_snapshots
from ingest.transcripts.passages import CompletePassage
from ingest.transcripts.revisions import TextDifference, compare_texts, restore_revision
from portal.pages.labels import format_language
from portal.staff.editor.requests import format_precise_time, get_recording, read_id, read_number
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role

PAGE_SIZE = 15
SHOWN_SEGMENT_COUNT = 5  # Per revision.


@require_role(Role.TRANSCRIBER)
@require_http_methods(["GET", "POST"])
def show_history(request: StaffRequest, public_id: str) -> HttpResponse:
    """The parameters `start` and `end` select the revisions of a time range."""
    recording = get_recording(request, public_id)
    if request.method == "POST":
        restore_revision(
            get_object_or_404(recording.revisions, pk=read_id(request.POST, "restore")), request.user
        )
    start, end = read_number(request.GET, "start"), read_number(request.GET, "end", MAX_TIME)
    revisions = recording.revisions.filter(start__lt=end, end__gt=start).select_related("author")
    context = paginate_rows(request, revisions.order_by("-pk"), PAGE_SIZE)
    context["entries"] = [_describe_revision(revision) for revision in context["page"]]
    return render(request, "staff/editor/history.html", context)


def _describe_revision(revision: Revision) -> dict[str, Any]:
    before, after = (
        read_snapshots(sorted(snapshots, key=lambda snapshot: snapshot["start"])[:SHOWN_SEGMENT_COUNT])
        for snapshots in (revision.before, revision.after)
    )
    old_fields, new_fields = _describe_fields(before), _describe_fields(after)
    return {
        "revision": revision,
        "differences": compare_texts(_join_texts(before), _join_texts(after)),
        "field_changes": [
            (label, [TextDifference("", old_fields[label], value)])
            for label, value in new_fields.items()
            if before and value != old_fields[label]
        ],
        "is_reviewed": bool(after) and all(passage.state == PassageState.REVIEWED for passage in after),
        "hidden_count": max(len(revision.after) - SHOWN_SEGMENT_COUNT, 0),
    }


def _join_texts(passages: Sequence[CompletePassage]) -> str:
    return " ¶ ".join(passage.segment.text for passage in passages)


def _describe_fields(passages: Sequence[CompletePassage]) -> dict[str, str]:
    segments = [passage.segment for passage in passages]
    values = {
        _("Speaker"): [segment.speaker or "" for segment in segments],
        _("Language"): [format_language(segment.language) for segment in segments],
        _("Times"): [
            f"{format_precise_time(item.start)}–{format_precise_time(item.end)}" for item in segments
        ],
    }
    return {label: ", ".join(dict.fromkeys(filter(None, texts))) for label, texts in values.items()}
