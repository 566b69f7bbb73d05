"""Text analysis: the output of `raadi text`."""

from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import Throttled
from rest_framework.request import Request

from ingest.description.metadata import clean_value
from languages import get_language
from languages.line_analyses import LINE_ANALYSES, analyze_line
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import StrictSerializer, TextListField
from portal.segmentation.throttling import consume_segmentation_limit

MAX_TEXT_LENGTH = 100_000


class TextSerializer(StrictSerializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False, max_length=MAX_TEXT_LENGTH)
    language = serializers.CharField(help_text="A code or a name, such as `so`.")
    analysis = serializers.ChoiceField(tuple(LINE_ANALYSES), default="normalize")


class AnalysisSerializer(serializers.Serializer):
    lines = serializers.ListField(child=TextListField(), help_text="For each line, an item per word.")


class AnalysisView(Endpoint):
    @declare_operation(body=TextSerializer, response=AnalysisSerializer)
    def post(self, request: Request, body: Values) -> Any:
        """Normalize text, or find its stems, roots or phones."""
        language = get_language(clean_value("language", body["language"]))
        if retry_delay := consume_segmentation_limit(request, body["text"]):
            raise Throttled(retry_delay)
        lines = body["text"].splitlines()
        return {"lines": [analyze_line(body["analysis"], language, line) for line in lines]}
