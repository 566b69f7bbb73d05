"""A recording's chapters."""

from typing import Any

from django.http import Http404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.models import Chapter, Recording, Role
from ingest.transcripts.chapters import (
    MAX_SUMMARY_LENGTH,
    MAX_TITLE_LENGTH,
    delete_chapter,
    list_chapters,
    list_public_chapters,
    save_chapter,
)
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import SecondsField, StrictSerializer, TextListField
from portal.api.lookup import get_correctable_recording
from portal.pages.lookup import get_playable_recording


class ChapterParameters(serializers.Serializer):
    include_withheld = serializers.BooleanField(
        default=False, help_text="Also list those that overlap a redaction. For staff who may correct it."
    )


class ChapterSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    start = SecondsField()
    end = serializers.FloatField(read_only=True)
    title = serializers.CharField(max_length=MAX_TITLE_LENGTH)
    summary = serializers.CharField(allow_blank=True, default="", max_length=MAX_SUMMARY_LENGTH)
    keywords = TextListField(default=list, max_length=1000)


class ChapterListSerializer(serializers.Serializer):
    chapters = ChapterSerializer(many=True)


class ChaptersView(Endpoint):
    @declare_operation(query=ChapterParameters, response=ChapterListSerializer)
    def get(self, request: Request, public_id: str, query: Values) -> Any:
        """List the chapters."""
        if query["include_withheld"]:
            self.require_role(Role.TRANSCRIBER)
            chapters = list_chapters(get_correctable_recording(self.user, public_id))
        else:
            chapters = list_public_chapters(get_playable_recording(request._request, public_id))
        return ChapterListSerializer({"chapters": chapters}).data

    @declare_operation(role=Role.TRANSCRIBER, body=ChapterSerializer, response=ChapterSerializer, status=201)
    def post(self, request: Request, public_id: str, body: Values) -> Any:
        """Add a chapter."""
        chapter = Chapter(recording=get_correctable_recording(self.user, public_id), **body)
        save_chapter(chapter, self.user)
        return ChapterSerializer(_find_chapter(chapter.recording, chapter.pk)).data


class ChapterView(Endpoint):
    locked_model = Recording

    @declare_operation(role=Role.TRANSCRIBER, response=ChapterSerializer)
    def get(self, request: Request, public_id: str, chapter_id: int) -> Any:
        """Read a chapter."""
        recording = get_correctable_recording(self.user, public_id)
        return ChapterSerializer(_find_chapter(recording, chapter_id)).data

    @declare_operation(role=Role.TRANSCRIBER, body=ChapterSerializer, response=ChapterSerializer)
    def put(self, request: Request, public_id: str, chapter_id: int, body: Values) -> Any:
        """Replace a chapter."""
        recording = get_correctable_recording(self.user, public_id)
        chapter = _find_chapter(recording, chapter_id)
        vars(chapter).update(body)
        save_chapter(chapter, self.user)
        return ChapterSerializer(_find_chapter(recording, chapter_id)).data

    @declare_operation(role=Role.TRANSCRIBER, status=204)
    def delete(self, request: Request, public_id: str, chapter_id: int) -> None:
        """Delete a chapter."""
        delete_chapter(_find_chapter(get_correctable_recording(self.user, public_id), chapter_id), self.user)


def _find_chapter(recording: Recording, chapter_id: int) -> Chapter:
    """A chapter's end depends on the others."""
    for chapter in list_chapters(recording):
        if chapter.pk == chapter_id:
            return chapter
    raise Http404
