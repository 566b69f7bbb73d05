"""Resumable uploads. Repeating any request stores nothing twice."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.description.metadata import MAX_NAME_LENGTH, clean_value
from ingest.models import Role, Upload, User
from ingest.uploads import receiving
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import StrictSerializer, TextListField
from portal.api.jobs import JobSerializer
from portal.api.lookup import get_correctable_recording
from portal.api.problems import build_problem

OPTION_NAMES = ("language", "collection", "publish")


class FileSerializer(StrictSerializer):
    name = serializers.CharField()
    size = serializers.IntegerField(min_value=0, max_value=receiving.MAX_FILE_SIZE)
    modified = serializers.IntegerField(
        default=0, help_text="Any value that changes with the content, so that an edited file starts over."
    )


class NewUploadSerializer(StrictSerializer):
    files = FileSerializer(many=True, help_text="Audio, transcripts, catalogs or bags.")
    language = serializers.CharField(required=False, help_text="Detected if it is left out.")
    collection = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH)
    publish = serializers.BooleanField(default=False)
    recording = serializers.CharField(required=False, help_text="The id of a recording to add the files to.")


class UploadSerializer(serializers.Serializer):
    id = serializers.CharField()
    files = FileSerializer(many=True)
    offsets = serializers.ListField(child=serializers.IntegerField(), help_text="Bytes received per file.")
    job = JobSerializer(allow_null=True, help_text="Stores the files once the upload is finished.")
    recordings = TextListField(help_text="The ids of the recordings that the job has stored.")

    def to_representation(self, instance: Upload) -> Values:
        sizes = [file["size"] for file in instance.files]
        values = {
            "id": instance.public_id,
            "files": instance.files,
            "offsets": sizes if instance.job else receiving.read_offsets(instance),
            "job": instance.job,
            "recordings": instance.stored_recordings.order_by("pk").values_list("public_id", flat=True),
        }
        return super().to_representation(values)


class OffsetSerializer(serializers.Serializer):
    offset = serializers.IntegerField(min_value=0, default=0)


class UploadsView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, body=NewUploadSerializer, response=UploadSerializer, status=201)
    def post(self, request: Request, body: Values) -> Any:
        """Start an upload, or resume the account's unfinished upload of the same files."""
        files = [receiving.DeclaredFile(**file) for file in body["files"]]
        options = {name: body[name] for name in OPTION_NAMES if body.get(name)}
        if "language" in options:
            options["language"] = clean_value("language", options["language"])
        recording = get_correctable_recording(self.user, body["recording"]) if "recording" in body else None
        return UploadSerializer(receiving.start_upload(files, options, self.user, recording)).data


class UploadView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, response=UploadSerializer)
    def get(self, request: Request, upload_id: str) -> Any:
        """Read an upload's offsets, job and recordings."""
        return UploadSerializer(_get_upload(upload_id, self.user)).data

    @declare_operation(role=Role.LIBRARIAN, status=204)
    def delete(self, request: Request, upload_id: str) -> None:
        """Discard the received files."""
        receiving.discard_upload(_get_upload(upload_id, self.user), self.user)


class ChunkView(Endpoint):
    @declare_operation(
        role=Role.LIBRARIAN,
        query=OffsetSerializer,
        body_content_type="application/octet-stream",
        response=OffsetSerializer,
    )
    def put(self, request: Request, upload_id: str, index: int, query: Values) -> Any:
        """Append up to 16 MiB to a file.

        If the file does not end at `offset`, the status is 409 and the problem has the right `offset`.
        """
        upload = _get_upload(upload_id, self.user)
        content = request._request.read(receiving.MAX_CHUNK_SIZE + 1)
        try:
            return {"offset": receiving.append_chunk(upload, index, query["offset"], content)}
        except OSError as error:
            return build_problem(507, f"The server cannot write the file: {error.strerror}.")


class UploadCompletionView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, response=UploadSerializer, status=202)
    def post(self, request: Request, upload_id: str) -> Any:
        """Queue the complete files for ingest."""
        upload = _get_upload(upload_id, self.user)
        receiving.finish_upload(upload)
        return UploadSerializer(upload).data


def _get_upload(upload_id: str, user: User) -> Upload:
    return get_object_or_404(Upload, public_id=upload_id, user=user)
