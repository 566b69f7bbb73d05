"""A recording's public content: transcript files, hypotheses and audio."""

from typing import Any

from django.http import HttpResponseBadRequest, HttpResponseBase
from rest_framework import serializers
from rest_framework.request import Request

from asr.transcript import serialize_transcript
from ingest.formats import FORMAT_NAMES, OUTPUT_FORMATS
from ingest.formats.word_times import MAX_TIME
from ingest.models import Tier
from ingest.transcripts.passages import load_time_range
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import SecondsField, TextListField
from portal.pages.audio import download_clip, serve_audio
from portal.pages.lookup import get_playable_recording
from portal.pages.recording import download_transcript

TRANSCRIPT_CONTENT_TYPES = tuple(dict.fromkeys(item.content_type for item in OUTPUT_FORMATS.values()))


class RangeParameters(serializers.Serializer):
    start = SecondsField(default=0.0)
    end = SecondsField(default=MAX_TIME)
    tier = serializers.ChoiceField([Tier.SPEECH.value, Tier.TRANSLATION.value], default=Tier.SPEECH.value)

    def validate(self, attrs: Values) -> Values:
        if attrs["end"] <= attrs["start"]:
            raise serializers.ValidationError({"end": "end must be greater than start."})
        return attrs


class ClipParameters(serializers.Serializer):
    t = serializers.CharField(default="0", help_text="`START,END` in seconds, such as `14.3,21`.")


# These four describe the output of asr.transcript.serialize_transcript.
class RootSerializer(serializers.Serializer):
    start = serializers.FloatField()
    end = serializers.FloatField()
    text = serializers.CharField()


class WordSerializer(RootSerializer):
    confidence = serializers.FloatField()
    roots = TextListField()


class SegmentSerializer(RootSerializer):
    speaker = serializers.CharField(allow_null=True)
    language = serializers.CharField()
    is_language_uncertain = serializers.BooleanField(required=False)
    words = WordSerializer(many=True)
    roots = RootSerializer(many=True)


class TranscriptSerializer(serializers.Serializer):
    segments = SegmentSerializer(many=True)


class TranscriptView(Endpoint):
    path_choices = {"format_name": FORMAT_NAMES}

    @declare_operation(content_types=TRANSCRIPT_CONTENT_TYPES)
    def get(self, request: Request, public_id: str, format_name: str) -> HttpResponseBase:
        """Download the transcript in one of the export formats."""
        return download_transcript(request._request, public_id, format_name)


class HypothesesView(Endpoint):
    @declare_operation(query=RangeParameters, response=TranscriptSerializer)
    def get(self, request: Request, public_id: str, query: Values) -> Any:
        """Read the timed words and roots of the segments that overlap a time range."""
        recording = get_playable_recording(request._request, public_id)
        return serialize_transcript(load_time_range(recording, **query))


class AudioView(Endpoint):
    @declare_operation(content_types=("audio/mpeg",))
    def get(self, request: Request, public_id: str) -> HttpResponseBase:
        """Stream the access copy. Range requests are supported, and redactions are silent."""
        return serve_audio(request._request, public_id)


class ClipView(Endpoint):
    @declare_operation(documented_query=ClipParameters, content_types=("audio/mpeg",))
    def get(self, request: Request, public_id: str) -> HttpResponseBase:
        """Download a clip of a recording that allows downloads."""
        response = download_clip(request._request, public_id)
        if isinstance(response, HttpResponseBadRequest):
            raise serializers.ValidationError({"t": response.content.decode()})
        return response
