"""Collections, and the terms by which visitors browse."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.browsing import count_heading_recordings, get_visible_headings
from ingest.headings import COLLECTION_KIND, save_heading
from ingest.metadata import MAX_NAME_LENGTH, MAX_TEXT_LENGTH, clean_value
from ingest.models import Collection, Role, TermKind, User
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import StrictSerializer
from portal.api.pagination import PageParameters, describe_page, paginate
from portal.viewers import get_viewer


class TermParameters(PageParameters):
    kind = serializers.ChoiceField(TermKind.values)


class TermSerializer(serializers.Serializer):
    name = serializers.CharField()
    recording_count = serializers.IntegerField()


class CollectionSerializer(StrictSerializer):
    id = serializers.CharField(source="slug", read_only=True)
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)
    description = serializers.CharField(allow_blank=True, required=False, max_length=MAX_TEXT_LENGTH)
    language = serializers.CharField(allow_blank=True, required=False)
    recording_count = serializers.IntegerField(read_only=True, help_text="Those that the client may see.")


class CollectionChangeSerializer(CollectionSerializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, required=False)


class TermsView(Endpoint):
    @declare_operation(query=TermParameters, response=describe_page(TermSerializer))
    def get(self, request: Request, query: Values) -> Any:
        """List the series, people, genres, subjects or places, by name."""
        return _list_headings(request, query, query["kind"], TermSerializer)


class CollectionsView(Endpoint):
    @declare_operation(query=PageParameters, response=describe_page(CollectionSerializer))
    def get(self, request: Request, query: Values) -> Any:
        """List the collections, by name."""
        return _list_headings(request, query, COLLECTION_KIND, CollectionSerializer)

    @declare_operation(
        role=Role.LIBRARIAN, body=CollectionSerializer, response=CollectionSerializer, status=201
    )
    def post(self, request: Request, body: Values) -> Any:
        """Create a collection."""
        return _save_collection(request, Collection(), body, self.user)


class CollectionView(Endpoint):
    locked_model = Collection

    @declare_operation(response=CollectionSerializer)
    def get(self, request: Request, collection_slug: str) -> Any:
        """Read a collection."""
        return _serialize_collection(request, get_visible_collection(request, collection_slug))

    @declare_operation(role=Role.LIBRARIAN, body=CollectionChangeSerializer, response=CollectionSerializer)
    def patch(self, request: Request, collection_slug: str, body: Values) -> Any:
        """Change the given fields of a collection."""
        return _save_collection(request, get_visible_collection(request, collection_slug), body, self.user)


def get_visible_collection(request: Request, collection_slug: str) -> Collection:
    collections = get_visible_headings(COLLECTION_KIND, get_viewer(request._request))
    return get_object_or_404(collections, slug=collection_slug)


def _list_headings(request: Request, query: Values, kind: str, serializer: Any) -> Any:
    rows = get_visible_headings(kind, get_viewer(request._request))
    return paginate(
        request,
        query,
        rows,
        lambda page: serializer(_add_counts(request, kind, page), many=True).data,
        "name",
    )


def _add_counts(request: Request, kind: str, headings: list[Any]) -> list[Any]:
    counts = count_heading_recordings(kind, [item.pk for item in headings], get_viewer(request._request))
    for heading in headings:
        heading.recording_count = counts.get(heading.pk, 0)
    return headings


def _serialize_collection(request: Request, collection: Collection) -> Any:
    return CollectionSerializer(_add_counts(request, COLLECTION_KIND, [collection])[0]).data


def _save_collection(request: Request, collection: Collection, body: Values, user: User) -> Any:
    vars(collection).update(body)
    if body.get("language"):
        collection.language = clean_value("language", body["language"])
    save_heading(collection, user)
    return _serialize_collection(request, collection)
