"""Reads from the database the documents that the search package indexes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Exists, OuterRef

from ingest.description.terms import split_into_batches
from ingest.models import Access, Passage, Recording, RecordingTerm, Tier
from ingest.retrieval.loader import SUMMARY_FIELDS, TEXT_COLUMNS, build_passages, build_summary
from search.documents import PassageText, RecordingDocument

CATALOG_FIELDS = ("other_titles", "other_languages", "rights", "source_carrier", "extra_fields")
TIER_ORDER = {tier: index for index, tier in enumerate(Tier.values)}


def iterate_documents(recording_ids: Sequence[int]) -> Iterator[RecordingDocument]:
    """Yield the recordings that exist and are not deleted. Metadata is read in batches."""
    for batch in split_into_batches(recording_ids):
        terms: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        links = RecordingTerm.objects.filter(recording_id__in=batch)
        for recording_id, kind, name in links.values_list("recording_id", "term__kind", "term__name"):
            terms[recording_id][kind].append(name)
        recordings = Recording.objects.filter(pk__in=batch, deleted_at=None).order_by("pk")
        has_passages = Exists(Passage.objects.filter(recording_id=OuterRef("pk")))
        fields = (*SUMMARY_FIELDS, *CATALOG_FIELDS, "collection__name")
        for row in recordings.values(*fields, has_passages=has_passages):
            yield _build_document(row, terms[row["id"]])


def _build_document(row: dict[str, Any], terms: dict[str, list[str]]) -> RecordingDocument:
    return RecordingDocument(
        build_summary(row),
        _load_passages(row["id"]) if row["has_passages"] else {},
        terms,
        other_titles=list(row["other_titles"].values()),
        other_languages=row["other_languages"],
        other_texts=[row["rights"], row["source_carrier"], *map(str, row["extra_fields"].values())],
        has_catalog_copy=row["access"] == Access.CATALOG_ONLY,
    )


def _load_passages(recording_id: int) -> dict[int, PassageText]:
    rows = Passage.objects.filter(recording_id=recording_id).order_by("tier", "start", "pk")
    passages = build_passages(rows.values_list(*TEXT_COLUMNS))

    def get_order(item: tuple[int, PassageText]) -> tuple[int, str]:
        passage = item[1]
        return TIER_ORDER[passage.tier], passage.language if passage.tier == Tier.TRANSLATION else ""

    return dict(sorted(passages.items(), key=get_order))
