"""Collections, and the terms by which visitors browse."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.description.headings import COLLECTION_KIND, save_heading
from ingest.description.metadata import MAX_NAME_LENGTH, MAX_TEXT_LENGTH, clean_value
from ingest.models import Collection, Role, TermKind, User
from ingest.retrieval.browsing import count_collection_recordings, get_visible_headings
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import StrictSerializer
from portal.api.pagination import PageParameters, describe_page, paginate_queryset
from portal.viewers import get_viewer


class TermParameters(PageParameters):
    kind = serializers.ChoiceField(TermKind.values)


class TermSerializer(serializers.Serializer):
    name = serializers.CharField()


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
        rows = get_visible_headings(query["kind"], get_viewer(request._request))
        return paginate_queryset(
            request, query, rows, lambda page: TermSerializer(page, many=True).data, "name"
        )


class CollectionsView(Endpoint):
    @declare_operation(query=PageParameters, response=describe_page(CollectionSerializer))
    def get(self, request: Request, query: Values) -> Any:
        """List the collections, by name."""
        rows = get_visible_headings(COLLECTION_KIND, get_viewer(request._request))
        return paginate_queryset(
            request, query, rows, lambda page: _serialize_collections(request, page), "name"
        )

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
        return _serialize_collections(request, [get_visible_collection(request, collection_slug)])[0]

    @declare_operation(role=Role.LIBRARIAN, body=CollectionChangeSerializer, response=CollectionSerializer)
    def patch(self, request: Request, collection_slug: str, body: Values) -> Any:
        """Change the given fields of a collection."""
        return _save_collection(request, get_visible_collection(request, collection_slug), body, self.user)


def get_visible_collection(request: Request, collection_slug: str) -> Collection:
    collections = get_visible_headings(COLLECTION_KIND, get_viewer(request._request))
    return get_object_or_404(collections, slug=collection_slug)


def _serialize_collections(request: Request, collections: list[Any]) -> Any:
    counts = count_collection_recordings([item.pk for item in collections], get_viewer(request._request))
    for collection in collections:
        collection.recording_count = counts.get(collection.pk, 0)
    return CollectionSerializer(collections, many=True).data


def _save_collection(request: Request, collection: Collection, body: Values, user: User) -> Any:
    vars(collection).update(body)
    if body.get("language"):
        collection.language = clean_value("language", body["language"])
    save_heading(collection, user)
    return _serialize_collections(request, [collection])[0]
