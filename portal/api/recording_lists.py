"""Lists recordings, and their changes and withdrawals since a time."""

from typing import Any

from django.db.models import F, QuerySet
from rest_framework import serializers
from rest_framework.request import Request

from ingest.access import OPERATOR, Viewer, get_visible_recordings
from ingest.models import Modification, Recording
from ingest.modifications import get_datestamp, get_public_modifications
from portal.api.endpoint import Values
from portal.api.pagination import PageParameters, paginate_queryset
from portal.api.recording_records import RecordingSerializer, serialize_recordings
from portal.viewers import get_viewer

FILTER_LOOKUPS = {"collection": "collection__name", "identifier": "identifier"}


class RecordingParameters(PageParameters):
    collection = serializers.CharField(required=False, help_text="A collection's name.")
    identifier = serializers.CharField(required=False)
    updated_since = serializers.DateTimeField(
        required=False, help_text="List only what changed or was withdrawn at this time or later."
    )

    def validate(self, attrs: Values) -> Values:
        if "updated_since" in attrs and attrs.keys() & FILTER_LOOKUPS.keys():
            message = "It takes no filter, which would hide the recordings that stopped matching."
            raise serializers.ValidationError({"updated_since": message})
        return attrs


class ListedRecordingSerializer(RecordingSerializer):
    updated_at = serializers.DateTimeField(read_only=True, allow_null=True)


class WithdrawalSerializer(serializers.Serializer):
    id = serializers.CharField()
    updated_at = serializers.DateTimeField()


class RecordingPageSerializer(serializers.Serializer):
    next = serializers.CharField(allow_null=True)
    results = ListedRecordingSerializer(many=True)
    withdrawn = WithdrawalSerializer(many=True, required=False, help_text="With `updated_since`.")
    checked_at = serializers.DateTimeField(
        required=False, help_text="The first page's value is the next `updated_since`."
    )


def list_recordings(request: Request, query: Values) -> Values:
    viewer = get_viewer(request._request)
    if "updated_since" in query:
        return _list_changes(request, query, viewer)
    lookups = {lookup: query[name] for name, lookup in FILTER_LOOKUPS.items() if name in query}
    recordings = get_visible_recordings(viewer).filter(**lookups)
    if lookups or viewer == OPERATOR:
        return paginate_recordings(request, query, recordings)
    # In a mostly private archive, finding a page among the recordings would read nearly all of them.
    rows = get_public_modifications().filter(is_withdrawn=False).only("public_id")
    return paginate_queryset(
        request, query, rows, lambda page: _load_records(request, page, recordings), "public_id"
    )


def paginate_recordings(request: Request, query: Values, recordings: QuerySet[Recording]) -> Values:
    """The order is that of the random public ids, so a cursor reveals nothing about hidden recordings."""
    rows = recordings.values_list("pk", "public_id", named=True)
    return paginate_queryset(
        request, query, rows, lambda page: _load_records(request, page, recordings), "public_id"
    )


def _list_changes(request: Request, query: Values, viewer: Viewer) -> Values:
    checked_at = get_datestamp()
    column = _get_time_column(viewer)
    is_librarian = viewer == OPERATOR
    rows = Modification.objects.all() if is_librarian else get_public_modifications()
    rows = rows.filter(**{f"{column}__gte": query["updated_since"].replace(microsecond=0)})
    page = paginate_queryset(request, query, rows, list, "pk" if is_librarian else "public_id")
    modifications = page["results"]
    records = _load_records(request, modifications, get_visible_recordings(viewer))
    # A recording that was never public has no id in its Modification.
    hidden = Recording.objects.filter(pk__in=[row.pk for row in modifications if not row.public_id])
    hidden_ids = dict(hidden.values_list("pk", "public_id"))
    listed_ids = {record["id"] for record in records}
    withdrawn = [
        {"id": public_id, "updated_at": getattr(row, column)}
        for row in modifications
        if (public_id := row.public_id or hidden_ids.get(row.pk)) and public_id not in listed_ids
    ]
    return page | {"results": records, "withdrawn": withdrawn, "checked_at": checked_at}


def _load_records(request: Request, rows: list[Any], recordings: QuerySet[Recording]) -> list[Values]:
    """Return the records of those `rows` that are in `recordings`."""
    updated_at = F(f"modification__{_get_time_column(get_viewer(request._request))}")
    selected = recordings.filter(pk__in=[row.pk for row in rows]).annotate(updated_at=updated_at)
    page: list[Any] = sorted(selected, key=lambda recording: recording.public_id)
    records = serialize_recordings(request, page)
    return [record | {"updated_at": item.updated_at} for record, item in zip(records, page, strict=True)]


def _get_time_column(viewer: Viewer) -> str:
    return "modified_at" if viewer == OPERATOR else "public_modified_at"
