"""`POST /api/v1/segment/`."""

from django.core.exceptions import RequestDataTooBig
from django.http import HttpResponse
from rest_framework import serializers, status
from rest_framework.exceptions import APIException, Throttled
from rest_framework.request import Request
from rest_framework.views import APIView

from languages.arabic.segmentation.options import DEFAULT_METHOD, MAX_HTTP_WORD_COUNT, METHODS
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


class SegmentView(APIView):
    def post(self, request: Request) -> HttpResponse:
        """Split Arabic dialogue into morphemes and minimal discursive units."""
        from languages.arabic.segmentation.model_files import load_segmenter
        from languages.arabic.segmentation.segmenter import InputTooLargeError

        try:
            # Reading the body applies Django's size limit, which a streaming parser would bypass.
            _ = request.body
        except RequestDataTooBig as error:
            raise TextTooLarge from error
        serializer = SegmentRequestSerializer(data=request.data)
        serializer.is_valid(raise_exception=True)
        fields = serializer.validated_data
        if retry_delay := consume_segmentation_limit(request, fields["text"]):
            raise Throttled(retry_delay)
        try:
            dialogue = load_segmenter().segment_text(fields["text"], fields["method"], MAX_HTTP_WORD_COUNT)
        except InputTooLargeError as error:
            raise TextTooLarge(str(error)) from error
        return build_response(dialogue, fields["format"], is_attachment=False)
