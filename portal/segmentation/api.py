"""`POST /api/v1/segment/`."""

from typing import Any

from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse
from rest_framework import serializers, status
from rest_framework.exceptions import APIException, Throttled
from rest_framework.parsers import FormParser, JSONParser, MultiPartParser
from rest_framework.request import Request

from languages.arabic.segmentation.options import DEFAULT_METHOD, MAX_HTTP_WORD_COUNT, METHODS
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.segmentation.downloads import DOWNLOAD_FORMATS, build_response
from portal.segmentation.throttling import consume_segmentation_limit


class TextTooLarge(APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_detail = f"the request is too large; the limit is {MAX_HTTP_WORD_COUNT:,} words"
    default_code = "too_large"


class SegmentRequestSerializer(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, trim_whitespace=False, help_text="One turn per line.")
    method = serializers.ChoiceField(METHODS, default=DEFAULT_METHOD)
    format = serializers.ChoiceField(tuple(DOWNLOAD_FORMATS), default="json")


class SegmentView(Endpoint):
    parser_classes = (JSONParser, FormParser, MultiPartParser)

    def read_body(self) -> Any:
        try:
            return super().read_body()
        except RequestDataTooBig as error:
            raise TextTooLarge from error

    @declare_operation(body=SegmentRequestSerializer, content_types=("application/json", "text/plain"))
    def post(self, request: Request, body: Values) -> HttpResponse:
        """Split Arabic dialogue into morphemes and minimal discursive units."""
        from languages.arabic.segmentation.model_files import load_segmenter
        from languages.arabic.segmentation.segmenter import InputTooLargeError

        if retry_delay := consume_segmentation_limit(request, body["text"]):
            raise Throttled(retry_delay)
        try:
            dialogue = load_segmenter().segment_text(body["text"], body["method"], MAX_HTTP_WORD_COUNT)
        except InputTooLargeError as error:
            raise TextTooLarge(str(error)) from error
        return build_response(dialogue, body["format"], is_attachment=False)
