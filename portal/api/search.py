"""The search and autocomplete endpoints."""

from typing import Any

from rest_framework import serializers
from rest_framework.request import Request

from ingest.models import Role
from ingest.retrieval.searching import complete_query, search_archive
from ingest.review.judgments import judge_hit
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import SecondsField, StrictSerializer, TextListField
from portal.api.lookup import get_correctable_recording
from portal.api.parameters import SearchParameters, parse_search_request
from portal.viewers import get_viewer
from search.results import MatchType, serialize_response

MATCH_TYPES = [match_type.value for match_type in MatchType]


class QueryParameters(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, help_text="The query.")


class DocumentedSearchParameters(QueryParameters, SearchParameters):
    pass


# These five describe the output of search.results.serialize_response.
class HitSerializer(serializers.Serializer):
    start = serializers.FloatField()
    end = serializers.FloatField()
    text = serializers.CharField()
    match_type = serializers.ChoiceField(MATCH_TYPES)
    confidence = serializers.FloatField()
    url = serializers.CharField()
    before = serializers.CharField()
    after = serializers.CharField()
    speaker = serializers.CharField(allow_null=True)
    tier = serializers.CharField()
    query_key = serializers.CharField()


class RecordingSummarySerializer(serializers.Serializer):
    id = serializers.CharField()
    identifier = serializers.CharField(allow_null=True)
    title = serializers.CharField()
    url = serializers.CharField()
    collection = serializers.CharField(allow_null=True)
    language = serializers.CharField()
    date = serializers.CharField(allow_null=True)
    duration = serializers.FloatField()
    transcript_status = serializers.CharField()


class ResultSerializer(serializers.Serializer):
    recording = RecordingSummarySerializer()
    match_type = serializers.ChoiceField(MATCH_TYPES)
    hit_count = serializers.IntegerField()
    hits = HitSerializer(many=True)


class FacetSerializer(serializers.Serializer):
    value = serializers.CharField()
    count = serializers.IntegerField()


class SearchResponseSerializer(serializers.Serializer):
    count = serializers.IntegerField()
    text_count = serializers.IntegerField()
    phonetic_count = serializers.IntegerField()
    min_confidence = serializers.FloatField()
    did_you_mean = serializers.CharField(allow_null=True)
    results = ResultSerializer(many=True)
    facets = serializers.DictField(child=FacetSerializer(many=True))


class CompletionsSerializer(serializers.Serializer):
    suggestions = TextListField()


class JudgmentSerializer(StrictSerializer):
    query_key = serializers.CharField(help_text="The hit's `query_key`.")
    start = SecondsField()
    end = SecondsField()
    is_correct = serializers.BooleanField()


class SearchView(Endpoint):
    @declare_operation(documented_query=DocumentedSearchParameters, response=SearchResponseSerializer)
    def get(self, request: Request) -> Any:
        """Search transcripts and metadata."""
        response = search_archive(parse_search_request(request.query_params), get_viewer(request._request))
        return serialize_response(response)


class SuggestView(Endpoint):
    @declare_operation(documented_query=QueryParameters, response=CompletionsSerializer)
    def get(self, request: Request) -> Any:
        """Complete the last word of a query."""
        text = request.query_params.get("q", "")
        return {"suggestions": complete_query(text, get_viewer(request._request))}


class JudgmentsView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, body=JudgmentSerializer, response=JudgmentSerializer, status=201)
    def post(self, request: Request, public_id: str, body: Values) -> Any:
        """Confirm or reject a hit."""
        recording = get_correctable_recording(self.user, public_id)
        judgment = judge_hit(recording, body.pop("query_key"), user=self.user, **body)
        return JudgmentSerializer(judgment).data
