"""Tracks when recordings change, and which were withdrawn after visitors could see them."""

import datetime
from collections.abc import Sequence
from functools import partial

from django.db import transaction
from django.db.models import CharField, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from ingest.access import VISITOR, get_playable_recordings, get_visible_recordings
from ingest.bulk_rows import insert_rows
from ingest.description.terms import split_into_batches
from ingest.models import Modification, Recording


def get_datestamp() -> datetime.datetime:
    """Return the current time, at the granularity of Modification."""
    return timezone.now().replace(microsecond=0)


def get_public_modifications() -> QuerySet[Modification]:
    """Return a row for each recording that visitors can see or once could."""
    return Modification.objects.filter(public_modified_at__isnull=False)


def stamp_recordings(recording_ids: Sequence[int], *, is_content_only: bool = False) -> None:
    """Call it after the change, in its transaction; ingest.models.outbox.record_changes does.

    With `is_content_only`, access and metadata are unchanged, so a catalog-only record keeps its public time.
    """
    datestamp, public_count = get_datestamp(), 0
    for batch in split_into_batches(recording_ids):
        rows = Modification.objects.filter(pk__in=batch)
        if rows.update(modified_at=datestamp) < len(batch):
            missing_ids = set(batch).difference(rows.values_list("pk", flat=True))
            _insert_modifications(sorted(missing_ids), datestamp)
        if is_content_only:
            playable_ids = get_playable_recordings(VISITOR).filter(pk__in=batch).values("pk")
            listed_rows = Modification.objects.filter(pk__in=playable_ids).exclude(public_id="")
            public_count += listed_rows.update(public_modified_at=datestamp)
        else:
            public_count += _stamp_public_changes(batch, datestamp)
    if recording_ids:
        _restamp_on_commit(datestamp, is_public=public_count > 0)


def stamp_new_recordings(recording_ids: Sequence[int]) -> None:
    """A faster `stamp_recordings` for private recordings that were just inserted."""
    datestamp = get_datestamp()
    _insert_modifications(recording_ids, datestamp)
    _restamp_on_commit(datestamp, is_public=False)


def _insert_modifications(recording_ids: Sequence[int], datestamp: datetime.datetime) -> None:
    insert_rows(Modification(modified_at=datestamp), ["recording"], [(pk,) for pk in recording_ids])


def _stamp_public_changes(recording_ids: Sequence[int], datestamp: datetime.datetime) -> int:
    """Return the number of recordings that are visible to visitors, or were until this change."""
    visible_ids = set(
        get_visible_recordings(VISITOR).filter(pk__in=recording_ids).values_list("pk", flat=True)
    )
    changed_count = 0
    if hidden_ids := set(recording_ids) - visible_ids:
        listed_rows = get_public_modifications().filter(pk__in=hidden_ids, is_withdrawn=False)
        changed_count += listed_rows.update(public_modified_at=datestamp, is_withdrawn=True)
    if visible_ids:
        recording = Recording.objects.filter(pk=OuterRef("pk"))
        slug = Coalesce("collection__slug", Value(""), output_field=CharField())
        changed_count += Modification.objects.filter(pk__in=visible_ids).update(
            public_modified_at=datestamp,
            is_withdrawn=False,
            public_id=Subquery(recording.values("public_id")),
            collection_slug=Subquery(recording.values(slug=slug)),
        )
    return changed_count


def _restamp_on_commit(datestamp: datetime.datetime, *, is_public: bool) -> None:
    field_names = ("modified_at", "public_modified_at") if is_public else ("modified_at",)
    transaction.on_commit(partial(_advance_datestamp, datestamp, field_names))


def _advance_datestamp(datestamp: datetime.datetime, field_names: Sequence[str]) -> None:
    """A client that read between `datestamp` and a later commit would otherwise never get the change."""
    if (commit_time := get_datestamp()) > datestamp:
        for name in field_names:
            rows = Modification.objects.filter(**{name: datestamp})
            if rows.exists():  # An earlier callback of the same transaction may have advanced them.
                rows.update(**{name: commit_time})
