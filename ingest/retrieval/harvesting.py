"""Lists the catalog records and withdrawals that any harvester may have, whoever requests them."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db.models import Exists, Min, OuterRef, QuerySet

from ingest.access import VISITOR, Viewer, get_playable_recordings, get_visible_recordings
from ingest.description.cataloging import load_metadata
from ingest.description.metadata import Metadata
from ingest.models import Collection, Modification, Recording
from ingest.modifications import get_datestamp, get_public_modifications


@dataclass(frozen=True, slots=True)
class Selection:
    """Both times are inclusive. None selects everything."""

    start_time: datetime.datetime | None = None
    end_time: datetime.datetime | None = None
    collection_slug: str | None = None
    public_id: str | None = None


class Header(NamedTuple):
    recording_id: int
    public_id: str
    modified_at: datetime.datetime
    collection_slug: str
    is_withdrawn: bool


class PublicRecord(NamedTuple):
    public_id: str
    metadata: Metadata
    duration: float
    is_playable: bool


def count_headers(selection: Selection) -> int:
    return _select_modifications(selection).count()


def list_headers(selection: Selection, after_id: str = "", limit: int = 1) -> list[Header]:
    """The order is by public id, which no edit changes, so paging by `after_id` returns each row once."""
    modifications = _select_modifications(selection).filter(public_id__gt=after_id).order_by("public_id")
    fields = ("pk", "public_id", "public_modified_at", "collection_slug", "is_withdrawn")
    return list(map(Header._make, modifications.values_list(*fields)[:limit]))


def load_public_records(headers: Sequence[Header]) -> dict[str, PublicRecord]:
    """Return the records by public id, with the fields that public pages show. Withdrawn ones are absent."""
    ids = [header.recording_id for header in headers if not header.is_withdrawn]
    metadata = load_metadata(ids)
    # Access is read after the metadata, so an edit that follows a concurrent withdrawal is not returned.
    rows = get_visible_recordings(VISITOR).filter(pk__in=ids).values_list("pk", "public_id", "duration")
    playable_ids = set(get_audio_recordings(VISITOR).filter(pk__in=ids).values_list("pk", flat=True))
    return {
        public_id: PublicRecord(
            public_id, replace(metadata[pk], extra_fields={}), duration, pk in playable_ids
        )
        for pk, public_id, duration in rows
    }


def get_audio_recordings(viewer: Viewer) -> QuerySet[Recording]:
    """Return the playable recordings that are digitized."""
    return get_playable_recordings(viewer).filter(duration__gt=0)


def get_collections(recordings: QuerySet[Recording]) -> QuerySet[Collection]:
    """Return the collections that have one of `recordings`, in order of name."""
    return Collection.objects.filter(Exists(recordings.filter(collection=OuterRef("pk")))).order_by("name")


def get_earliest_datestamp() -> datetime.datetime:
    return Modification.objects.aggregate(time=Min("public_modified_at"))["time"] or get_datestamp()


def _select_modifications(selection: Selection) -> QuerySet[Modification]:
    rows = get_public_modifications()
    if selection.start_time:
        rows = rows.filter(public_modified_at__gte=selection.start_time)
    if selection.end_time:
        rows = rows.filter(public_modified_at__lte=selection.end_time)
    if selection.collection_slug is not None:
        rows = rows.filter(collection_slug=selection.collection_slug)
    if selection.public_id is not None:
        rows = rows.filter(public_id=selection.public_id)
    return rows
