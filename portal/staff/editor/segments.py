"""The JSON routes through which the editor loads and saves segments."""

import json
from collections.abc import Sequence
from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from rest_framework import serializers

from ingest.errors import CurationError
from ingest.models import Revision, Role
from ingest.transcripts.corrections import (
    ConflictError,
    SegmentEdit,
    get_speech_passages,
    read_snapshots,
    save_correction,
)
from ingest.transcripts.passages import CompletePassage, list_redacted_spans, load_complete_passages
from ingest.transcripts.segment_cutting import has_word_times
from ingest.transcripts.word_alternatives import find_alternatives
from portal.staff.editor.requests import get_recording, read_id, read_number
from portal.staff.permissions import StaffRequest, require_role

COMPACT_JSON = {"separators": (",", ":"), "ensure_ascii": False}


class SegmentEditSerializer(serializers.Serializer[Any]):
    start = serializers.FloatField()
    end = serializers.FloatField()
    text = serializers.CharField(allow_blank=True)
    speaker = serializers.CharField(allow_blank=True, default="")
    language = serializers.CharField(allow_blank=True, default="")
    is_reviewed = serializers.BooleanField(default=True)


class CorrectionSerializer(serializers.Serializer[Any]):
    change_id = serializers.CharField(max_length=64, default="")
    replaced_ids = serializers.ListField(child=serializers.IntegerField(min_value=0, max_value=2**53))
    overridden_ids = serializers.ListField(child=serializers.IntegerField(), default=list)
    segments = SegmentEditSerializer(many=True)


@require_role(Role.TRANSCRIBER)
@require_safe
def list_segments(request: StaffRequest, public_id: str) -> JsonResponse:
    """Return every current id, and the segments whose id is greater than the parameter `after`."""
    recording = get_recording(request, public_id)
    passages = get_speech_passages(recording)
    passage_ids = list(passages.values_list("pk", flat=True))
    new_passages = passages.filter(pk__gt=read_id(request.GET, "after"), pk__lte=max(passage_ids, default=0))
    content = {
        "ids": passage_ids,
        "segments": _serialize_passages(load_complete_passages(new_passages, include_hypotheses=False)),
        "redactions": list_redacted_spans(recording),
        "chapters": list(recording.chapters.values_list("start", flat=True)),
    }
    return JsonResponse(content, json_dumps_params=COMPACT_JSON)


@require_role(Role.TRANSCRIBER)
@require_POST
def save_segments(request: StaffRequest, public_id: str) -> JsonResponse:
    """The response's `segments` start with those of the request, in the same order."""
    recording = get_recording(request, public_id)
    try:
        serializer = CorrectionSerializer(data=json.loads(request.body))
        serializer.is_valid(raise_exception=True)
    except (ValueError, RecursionError, RequestDataTooBig, serializers.ValidationError) as error:
        return JsonResponse({"error": _("The change is invalid: %(cause)s") % {"cause": error}}, status=400)
    values = serializer.validated_data
    try:
        revision = save_correction(
            recording,
            values["replaced_ids"],
            [SegmentEdit(**segment) for segment in values["segments"]],
            request.user,
            overridden_ids=values["overridden_ids"],
            change_id=values["change_id"],
        )
    except ConflictError as error:
        revisions = Revision.objects.filter(pk__in=[passage.revision_id for passage in error.passages])
        authors = sorted(filter(None, set(revisions.values_list("author__username", flat=True))))
        return JsonResponse({"segments": _serialize_passages(error.passages), "authors": authors}, status=409)
    except CurationError as error:
        return JsonResponse({"error": str(error)}, status=400)
    removed_ids = [snapshot["id"] for snapshot in revision.before]
    return JsonResponse(
        {"removed_ids": removed_ids, "segments": _serialize_passages(read_snapshots(revision.after))}
    )


@require_role(Role.TRANSCRIBER)
@require_safe
def list_alternatives(request: StaffRequest, public_id: str) -> JsonResponse:
    alternatives = find_alternatives(get_recording(request, public_id), read_number(request.GET, "time"))
    return JsonResponse({"alternatives": alternatives})


def _serialize_passages(passages: Sequence[CompletePassage]) -> list[dict[str, Any]]:
    return [
        {
            "id": passage_id,
            "start": segment.start,
            "end": segment.end,
            "text": " ".join(segment.text.split()),
            "speaker": segment.speaker or "",
            "language": segment.language,
            "state": state,
            "words": [(word.text, word.start, word.end, word.confidence) for word in segment.words],
            "has_word_times": has_word_times(segment),
        }
        for passage_id, segment, state, _revision_id in passages
    ]
