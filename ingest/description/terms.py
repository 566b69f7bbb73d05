"""Reads and writes the terms of a recording."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from django.db import transaction

from ingest.bulk_rows import insert_rows
from ingest.models import Recording, RecordingTerm, Term, TermKind
from ingest.models.outbox import record_changes

BATCH_SIZE = 5000  # Values per IN clause, under SQLite's limit of 32,766 parameters.

Value = TypeVar("Value")


def list_term_names(recording: Recording, kind: TermKind) -> list[str]:
    """Runs no query on a recording that was loaded with `prefetch_related("term_links__term")`."""
    names = (link.term.name for link in recording.term_links.all() if link.term.kind == kind)
    return list(dict.fromkeys(names))


@transaction.atomic
def set_terms(recording: Recording, kind: TermKind, names: Iterable[str]) -> None:
    replace_terms_in_bulk(kind, {recording.pk: [(name, "") for name in dict.fromkeys(names)]})
    record_changes([recording.pk], keeps_text=True)


def replace_terms_in_bulk(
    kind: TermKind, links: Mapping[int, Sequence[tuple[str, str]]], *, is_new: bool = False
) -> None:
    """`links` holds (name, role) pairs by recording id. The caller writes the outbox entries."""
    if not is_new:
        for batch in split_into_batches(list(links)):
            RecordingTerm.objects.filter(recording_id__in=batch, term__kind=kind).delete()
    names = list(dict.fromkeys(name for pairs in links.values() for name, _role in pairs))
    if not names:
        return
    Term.objects.bulk_create((Term(kind=kind, name=name) for name in names), ignore_conflicts=True)
    term_ids: dict[str, int] = {}
    for name_batch in split_into_batches(names):
        term_ids.update(Term.objects.filter(kind=kind, name__in=name_batch).values_list("name", "pk"))
    rows = [(pk, term_ids[name], role) for pk, pairs in links.items() for name, role in pairs]
    insert_rows(RecordingTerm(), ["recording", "term", "role"], rows)


def split_into_batches(values: Sequence[Value]) -> Iterator[Sequence[Value]]:
    return (values[start : start + BATCH_SIZE] for start in range(0, len(values), BATCH_SIZE))
