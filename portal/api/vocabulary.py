"""The archive's names and spelling variants."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.description.metadata import clean_value
from ingest.models import Role, User, VocabularyEntry
from ingest.review.vocabulary import (
    MAX_TEXT_LENGTH,
    delete_vocabulary_entry,
    find_vocabulary_entries,
    save_vocabulary_entry,
)
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import StrictSerializer, TextListField
from portal.api.pagination import PageParameters, describe_page, paginate_queryset


class VocabularyParameters(PageParameters):
    q = serializers.CharField(default="", max_length=MAX_TEXT_LENGTH, help_text="Part of a spelling.")


class EntrySerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    language = serializers.CharField()
    text = serializers.CharField(max_length=MAX_TEXT_LENGTH)
    variants = TextListField(default=list, max_length=1000)


class VocabularyView(Endpoint):
    @declare_operation(
        role=Role.LIBRARIAN, query=VocabularyParameters, response=describe_page(EntrySerializer)
    )
    def get(self, request: Request, query: Values) -> Any:
        """List the entries."""
        rows = find_vocabulary_entries(query["q"])
        return paginate_queryset(request, query, rows, lambda page: EntrySerializer(page, many=True).data)

    @declare_operation(role=Role.LIBRARIAN, body=EntrySerializer, response=EntrySerializer, status=201)
    def post(self, request: Request, body: Values) -> Any:
        """Add an entry, or add variants to the entry that has this text."""
        return _save_entry(body, self.user)


class VocabularyEntryView(Endpoint):
    locked_model = VocabularyEntry

    @declare_operation(role=Role.LIBRARIAN, response=EntrySerializer)
    def get(self, request: Request, entry_id: int) -> Any:
        """Read an entry."""
        return EntrySerializer(get_object_or_404(VocabularyEntry, pk=entry_id)).data

    @declare_operation(role=Role.LIBRARIAN, body=EntrySerializer, response=EntrySerializer)
    def put(self, request: Request, entry_id: int, body: Values) -> Any:
        """Replace an entry. If another entry has the new text, the two are merged into that one."""
        return _save_entry(body, self.user, get_object_or_404(VocabularyEntry, pk=entry_id))

    @declare_operation(role=Role.LIBRARIAN, status=204)
    def delete(self, request: Request, entry_id: int) -> None:
        """Delete an entry."""
        delete_vocabulary_entry(get_object_or_404(VocabularyEntry, pk=entry_id), self.user)


def _save_entry(body: Values, user: User, replaced_entry: VocabularyEntry | None = None) -> Any:
    language_code = clean_value("language", body["language"])
    entry = save_vocabulary_entry(language_code, body["text"], body["variants"], user, replaced_entry)
    return EntrySerializer(entry).data
