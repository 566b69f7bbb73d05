"""Suggested corrections, and librarians' decisions on them."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.models import Role, Suggestion, SuggestionStatus
from ingest.review.suggestions import (
    MAX_COMMENT_LENGTH,
    MAX_CONTRIBUTOR_LENGTH,
    accept_suggestion,
    create_suggestion,
    reject_suggestion,
)
from ingest.transcripts.corrections import MAX_TEXT_LENGTH
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import SecondsField, StrictSerializer
from portal.api.pagination import PageParameters, describe_page, paginate_queryset
from portal.pages.lookup import get_playable_recording


class SuggestionParameters(PageParameters):
    status = serializers.ChoiceField(SuggestionStatus.values, default=SuggestionStatus.PENDING.value)


class SuggestionSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    recording = serializers.CharField(source="recording.public_id", read_only=True)
    start = SecondsField(help_text="The start of the segment.")
    end = serializers.FloatField(read_only=True)
    original_text = serializers.CharField(read_only=True)
    text = serializers.CharField(max_length=MAX_TEXT_LENGTH)
    comment = serializers.CharField(max_length=MAX_COMMENT_LENGTH, allow_blank=True, default="")
    contributor = serializers.CharField(max_length=MAX_CONTRIBUTOR_LENGTH, allow_blank=True, default="")
    status = serializers.ChoiceField(SuggestionStatus.values, read_only=True)
    created_at = serializers.DateTimeField(read_only=True)


class SubmissionSerializer(serializers.Serializer):
    id = serializers.IntegerField()


class DecisionSerializer(StrictSerializer):
    is_accepted = serializers.BooleanField()
    text = serializers.CharField(required=False, help_text="Stored instead of the suggested text.")


class RecordingSuggestionsView(Endpoint):
    def check_recording(self, public_id: str) -> None:
        get_playable_recording(self.request._request, public_id)

    @declare_operation(
        role=Role.TRANSCRIBER, body=SuggestionSerializer, response=SubmissionSerializer, status=201
    )
    def post(self, request: Request, public_id: str, body: Values) -> Any:
        """Suggest a correction to a segment of a recording that the account may hear."""
        # A duplicate returns the earlier suggestion, whose contributor only librarians may see.
        return {"id": create_suggestion(get_playable_recording(request._request, public_id), **body).pk}


class SuggestionsView(Endpoint):
    @declare_operation(
        role=Role.LIBRARIAN, query=SuggestionParameters, response=describe_page(SuggestionSerializer)
    )
    def get(self, request: Request, query: Values) -> Any:
        """List the suggestions that have a status."""
        rows = _get_suggestions().filter(status=query["status"])
        return paginate_queryset(
            request, query, rows, lambda page: SuggestionSerializer(page, many=True).data
        )


class DecisionView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, body=DecisionSerializer, response=SuggestionSerializer)
    def post(self, request: Request, suggestion_id: int, body: Values) -> Any:
        """Accept or reject a suggestion."""
        suggestion = get_object_or_404(_get_suggestions(), pk=suggestion_id)
        if body["is_accepted"]:
            accept_suggestion(suggestion, self.user, body.get("text"))
        else:
            reject_suggestion(suggestion, self.user)
        suggestion.refresh_from_db(fields=["status"])
        return SuggestionSerializer(suggestion).data


def _get_suggestions() -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(recording__deleted_at=None).select_related("recording")
