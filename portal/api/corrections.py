"""The unredacted transcript: its segments, revisions and redactions."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.models import PassageState, Recording, Revision, RevisionKind, Role
from ingest.transcripts.corrections import SegmentEdit, get_speech_passages, read_snapshots, save_correction
from ingest.transcripts.passages import CompletePassage, load_complete_passages
from ingest.transcripts.redactions import MAX_REASON_LENGTH, add_redaction, remove_redaction
from ingest.transcripts.revisions import restore_revision
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import SecondsField, StrictSerializer
from portal.api.lookup import get_correctable_recording
from portal.api.pagination import PageParameters, describe_page, paginate_queryset
from portal.staff.editor.segments import CorrectionSerializer


class PassageSerializer(serializers.Serializer):
    id = serializers.IntegerField(help_text="An edit replaces the segment, and gives it a new id.")
    start = serializers.FloatField()
    end = serializers.FloatField()
    text = serializers.CharField()
    speaker = serializers.CharField()
    language = serializers.CharField()
    state = serializers.ChoiceField(PassageState.values)

    def to_representation(self, instance: CompletePassage) -> Values:
        segment = instance.segment
        values = (segment.start, segment.end, segment.text, segment.speaker or "", segment.language)
        return dict(zip(self.fields, (instance.passage_id, *values, instance.state), strict=True))


class PassageListSerializer(serializers.Serializer):
    segments = PassageSerializer(many=True)


class RevisionSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    author = serializers.CharField(allow_null=True)
    created_at = serializers.DateTimeField()
    kind = serializers.ChoiceField(RevisionKind.values)
    before = PassageSerializer(many=True)
    after = PassageSerializer(many=True)

    def to_representation(self, instance: Revision) -> Values:
        values = {name: getattr(instance, name) for name in ("id", "author", "created_at", "kind")}
        passages = {name: read_snapshots(getattr(instance, name)) for name in ("before", "after")}
        return super().to_representation(values | passages)


class RedactionSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    start = SecondsField()
    end = SecondsField()
    reason = serializers.CharField(allow_blank=True, default="", max_length=MAX_REASON_LENGTH)


class RedactionListSerializer(serializers.Serializer):
    redactions = RedactionSerializer(many=True)


class SegmentsView(Endpoint):
    locked_model = Recording

    @declare_operation(role=Role.TRANSCRIBER, response=PassageListSerializer)
    def get(self, request: Request, public_id: str) -> Any:
        """List the unredacted segments, with the ids that a correction names."""
        passages = get_speech_passages(get_correctable_recording(self.user, public_id))
        segments = load_complete_passages(passages, include_hypotheses=False)
        return PassageListSerializer({"segments": segments}).data

    @declare_operation(
        role=Role.TRANSCRIBER, body=CorrectionSerializer, response=RevisionSerializer, status=201
    )
    def post(self, request: Request, public_id: str, body: Values) -> Any:
        """Replace segments: an edit, a split, a merge or an insertion.

        The status is 409 if a person replaced one of `replaced_ids` first. A repeated `change_id` is
        applied once.
        """
        recording = get_correctable_recording(self.user, public_id)
        edits = [SegmentEdit(**segment) for segment in body.pop("segments")]
        return RevisionSerializer(save_correction(recording, edits=edits, user=self.user, **body)).data


class RevisionsView(Endpoint):
    @declare_operation(
        role=Role.TRANSCRIBER, query=PageParameters, response=describe_page(RevisionSerializer)
    )
    def get(self, request: Request, public_id: str, query: Values) -> Any:
        """List the revisions, newest first."""
        rows = get_correctable_recording(self.user, public_id).revisions.select_related("author")
        return paginate_queryset(
            request, query, rows, lambda page: RevisionSerializer(page, many=True).data, "-pk"
        )


class RevisionRestorationView(Endpoint):
    @declare_operation(role=Role.TRANSCRIBER, response=RevisionSerializer, status=201)
    def post(self, request: Request, public_id: str, revision_id: int) -> Any:
        """Bring back the segments that a revision replaced."""
        revisions = get_correctable_recording(self.user, public_id).revisions
        revision = get_object_or_404(revisions, pk=revision_id)
        return RevisionSerializer(restore_revision(revision, self.user)).data


class RedactionsView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, response=RedactionListSerializer)
    def get(self, request: Request, public_id: str) -> Any:
        """List the redactions."""
        return RedactionListSerializer(get_correctable_recording(self.user, public_id)).data

    @declare_operation(
        role=Role.LIBRARIAN, body=RedactionSerializer, response=RedactionSerializer, status=201
    )
    def post(self, request: Request, public_id: str, body: Values) -> Any:
        """Withhold a time range from the public."""
        recording = get_correctable_recording(self.user, public_id)
        return RedactionSerializer(add_redaction(recording, user=self.user, **body)).data


class RedactionView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, status=204)
    def delete(self, request: Request, public_id: str, redaction_id: int) -> None:
        """Remove a redaction."""
        redactions = get_correctable_recording(self.user, public_id).redactions
        remove_redaction(get_object_or_404(redactions, pk=redaction_id), self.user)
