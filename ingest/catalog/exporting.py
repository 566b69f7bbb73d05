"""Exports the catalog of a set of recordings."""

from collections import defaultdict

from django.db.models import QuerySet

from ingest.description.cataloging import load_metadata
from ingest.description.terms import split_into_batches
from ingest.formats.catalog.access_cells import AccessRule
from ingest.formats.catalog.entries import CatalogEntry
from ingest.formats.catalog.writing import CATALOG_FORMATS
from ingest.models import Master, Recording


def export_catalog(recordings: QuerySet[Recording], format_name: str) -> bytes:
    """The file holds access states and file names, so it is for staff."""
    return CATALOG_FORMATS[format_name].write(load_entries(recordings))


def load_entries(recordings: QuerySet[Recording]) -> list[CatalogEntry]:
    ordered = recordings if recordings.ordered else recordings.order_by("pk")
    rows = list(ordered.values_list("pk", "public_id", "access", "embargo_until", "expected_file_names"))
    ids = [row[0] for row in rows]
    metadata, file_names = load_metadata(ids), defaultdict(list)
    for batch in split_into_batches(ids):
        for pk, name in Master.objects.filter(recording_id__in=batch).values_list(
            "recording_id", "original_name"
        ):
            file_names[pk].append(name)
    return [
        CatalogEntry(
            metadata[pk], 0, public_id, file_names.get(pk, expected_names), AccessRule(access, until)
        )
        for pk, public_id, access, until, expected_names in rows
        if pk in metadata
    ]
