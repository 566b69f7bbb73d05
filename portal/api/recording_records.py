"""The JSON form of a recording's catalog record."""

from collections.abc import Sequence

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request

from ingest.access import OPERATOR, get_playable_recordings
from ingest.description.cataloging import read_metadata_in_bulk
from ingest.models import Access, Recording, TranscriptStatus
from ingest.models.recording import format_recording_path
from portal.api.endpoint import Values
from portal.api.fields import StrictSerializer, TextListField
from portal.pages.site import build_absolute_url
from portal.viewers import get_viewer

COLUMN_NAMES = ("access", "embargo_until", "allows_download", "transcript_status", "model_name")


def _create_text_field(help_text: str | None = None) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, required=False, help_text=help_text)


class PersonSerializer(StrictSerializer):
    name = serializers.CharField()
    role = serializers.CharField(allow_blank=True, default="")


class RecordingSerializer(StrictSerializer):
    id = serializers.CharField(read_only=True)
    url = serializers.CharField(read_only=True, help_text="The recording's page.")
    audio_url = serializers.CharField(read_only=True, allow_null=True)
    identifier = _create_text_field("The archive's own shelf mark.")
    title = serializers.CharField()
    other_titles = serializers.DictField(child=serializers.CharField(allow_blank=True), required=False)
    description = _create_text_field()
    collection = _create_text_field("A name. A new one creates the collection.")
    series = TextListField(required=False)
    people = PersonSerializer(many=True, required=False)
    genres = TextListField(required=False)
    subjects = TextListField(required=False)
    places = TextListField(required=False)
    language = serializers.CharField(required=False, help_text="Changing it transcribes the audio again.")
    other_languages = TextListField(required=False)
    date = _create_text_field("EDTF. A date as people write it is converted.")
    rights = _create_text_field()
    source_carrier = _create_text_field()
    extra_fields = serializers.DictField(
        child=serializers.CharField(allow_blank=True), required=False, help_text="For librarians only."
    )
    access = serializers.ChoiceField(Access.values, required=False)
    embargo_until = serializers.DateField(allow_null=True, required=False)
    allows_download = serializers.BooleanField(required=False)
    duration = serializers.FloatField(read_only=True)
    transcript_status = serializers.ChoiceField(TranscriptStatus.values, read_only=True)
    model_name = serializers.CharField(read_only=True, help_text="The recognizer of a machine transcript.")


class RecordingChangeSerializer(RecordingSerializer):
    title = serializers.CharField(required=False)


def serialize_recordings(request: Request, recordings: Sequence[Recording]) -> list[Values]:
    """Return the fields of RecordingSerializer. The caller has checked that the client may see them."""
    viewer = get_viewer(request._request)
    metadata = read_metadata_in_bulk(recordings)
    playable = get_playable_recordings(viewer).filter(pk__in=list(metadata), duration__gt=0)
    playable_ids = set(playable.values_list("pk", flat=True))
    origin = build_absolute_url(request, "/").removesuffix("/")
    records = []
    for recording in recordings:
        values = metadata[recording.pk].get_stated_values()
        values["people"] = [person._asdict() for person in values["people"]]
        if viewer != OPERATOR:
            del values["extra_fields"]
        has_audio = recording.pk in playable_ids
        records.append(
            {
                "id": recording.public_id,
                "url": origin + format_recording_path(recording.public_id),
                "audio_url": origin + reverse("api-audio", args=[recording.public_id]) if has_audio else None,
                **values,
                "duration": round(recording.duration, 3),
                **{name: getattr(recording, name) for name in COLUMN_NAMES},
            }
        )
    return records
