"""Catalog records."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.access import get_correctable_recordings, get_visible_recordings
from ingest.administration.deletion import delete_recordings, restore_recordings
from ingest.administration.publishing import set_access, set_download_permission
from ingest.description.cataloging import apply_metadata, create_recordings
from ingest.description.metadata import FIELD_NAMES, Metadata, Person
from ingest.errors import ArchiveError
from ingest.models import Access, Recording, Role, User
from ingest.transcription import decode_again
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.lookup import get_correctable_recording
from portal.api.pagination import PageParameters
from portal.api.recording_lists import (
    RecordingPageSerializer,
    RecordingParameters,
    list_recordings,
    paginate_recordings,
)
from portal.api.recording_records import RecordingChangeSerializer, RecordingSerializer, serialize_recordings
from portal.viewers import get_viewer


class RecordingsView(Endpoint):
    @declare_operation(query=RecordingParameters, response=RecordingPageSerializer)
    def get(self, request: Request, query: Values) -> Any:
        """List the recordings, or their changes since a time."""
        return list_recordings(request, query)

    @declare_operation(
        role=Role.LIBRARIAN, body=RecordingSerializer, response=RecordingSerializer, status=201
    )
    @transaction.atomic
    def post(self, request: Request, body: Values) -> Any:
        """Create a record without audio. It is private unless `access` is given."""
        (recording,) = create_recordings([_read_metadata(body)], self.user)
        _apply_access(recording, body, self.user)
        return serialize_recordings(request, [recording])[0]


class RecordingView(Endpoint):
    locked_model = Recording

    @declare_operation(response=RecordingSerializer)
    def get(self, request: Request, public_id: str) -> Any:
        """Read a record."""
        recording = get_object_or_404(
            get_visible_recordings(get_viewer(request._request)), public_id=public_id
        )
        return serialize_recordings(request, [recording])[0]

    @declare_operation(role=Role.LIBRARIAN, body=RecordingChangeSerializer, response=RecordingSerializer)
    @transaction.atomic
    def patch(self, request: Request, public_id: str, body: Values) -> Any:
        """Change the given fields of a record: all of them or, on an error, none."""
        recording = get_correctable_recording(self.user, public_id)
        apply_metadata(recording, _read_metadata(body), self.user)
        _apply_access(recording, body, self.user)
        recording.refresh_from_db()
        return serialize_recordings(request, [recording])[0]

    @declare_operation(role=Role.LIBRARIAN, status=204)
    def delete(self, request: Request, public_id: str) -> None:
        """Delete a recording. Its files stay, and it can be restored."""
        delete_recordings([get_correctable_recording(self.user, public_id)], self.user)


class RecordingRestorationView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, response=RecordingSerializer)
    def post(self, request: Request, public_id: str) -> Any:
        """Restore a deleted recording, with the access that it had."""
        recording = get_object_or_404(Recording, public_id=public_id)
        restore_recordings([recording], self.user)
        return serialize_recordings(request, [recording])[0]


class DecodingView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, status=204)
    def post(self, request: Request, public_id: str) -> None:
        """Queue a new transcription. Corrections and supplied transcripts stay."""
        if not decode_again([get_correctable_recording(self.user, public_id)], self.user):
            raise ArchiveError("The recording has no audio that a model can transcribe.")


class AssignmentsView(Endpoint):
    @declare_operation(role=Role.TRANSCRIBER, query=PageParameters, response=RecordingPageSerializer)
    def get(self, request: Request, query: Values) -> Any:
        """List the recordings that are assigned to the account."""
        recordings = get_correctable_recordings(self.user).filter(assignees=self.user)
        return paginate_recordings(request, query, recordings)


def _read_metadata(body: Values) -> Metadata:
    values = {name: body[name] for name in FIELD_NAMES if name in body}
    if "people" in values:
        values["people"] = tuple(Person(**person) for person in values["people"])
    return Metadata(**values)


def _apply_access(recording: Recording, body: Values, user: User) -> None:
    access = Access(body.get("access", recording.access))
    embargo_until = body.get("embargo_until", recording.embargo_until)
    if (access, embargo_until) != (recording.access, recording.embargo_until):
        # Ignoring the date would leave public a recording that the client means to embargo.
        if access != Access.EMBARGOED and embargo_until not in (None, recording.embargo_until):
            raise serializers.ValidationError({"embargo_until": 'It needs "access": "embargoed".'})
        try:
            set_access([recording], access, user, embargo_until)
        except ArchiveError as error:
            raise serializers.ValidationError({"embargo_until": str(error)}) from None
    if "allows_download" in body:
        set_download_permission([recording], body["allows_download"], user)
