"""Reads and writes the terms of a recording."""

from collections.abc import Iterable

from django.db import transaction

from ingest.models import Recording, RecordingTerm, Term, TermKind
from ingest.models.outbox import record_changes


def list_term_names(recording: Recording, kind: TermKind) -> list[str]:
    """Runs no query on a recording that was loaded with `prefetch_related("term_links__term")`."""
    names = (link.term.name for link in recording.term_links.all() if link.term.kind == kind)
    return list(dict.fromkeys(names))


@transaction.atomic
def set_terms(recording: Recording, kind: TermKind, names: Iterable[str]) -> None:
    recording.term_links.filter(term__kind=kind).delete()
    RecordingTerm.objects.bulk_create(
        RecordingTerm(recording=recording, term=Term.objects.get_or_create(kind=kind, name=name)[0])
        for name in dict.fromkeys(names)
    )
    record_changes([recording.pk])
