"""Authority control: renames, merges and deletes headings, which are collections and terms."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Min, Q, QuerySet
from django.utils.translation import gettext as _

from ingest.description.cataloging import TERM_FIELDS
from ingest.description.folding import fold_label
from ingest.description.metadata import clean_value
from ingest.errors import ArchiveError
from ingest.models import Collection, Recording, RecordingTerm, Term, TermKind, User
from ingest.models.audit import record_action, record_actions
from ingest.models.outbox import record_changes
from languages.names.keys import compute_name_key

Heading = Collection | Term

COLLECTION_KIND = "collection"
# The ingest.description.metadata.Metadata field that holds each kind of heading.
FIELD_NAMES_BY_KIND = {COLLECTION_KIND: "collection"} | {
    kind.value: name for kind, name in TERM_FIELDS.items()
}
PROPER_NAME_KINDS = (TermKind.PERSON, TermKind.PLACE)


def get_headings(kind: str) -> QuerySet[Any]:
    return Collection.objects.all() if kind == COLLECTION_KIND else Term.objects.filter(kind=kind)


def get_kind(heading: Heading) -> str:
    return COLLECTION_KIND if isinstance(heading, Collection) else heading.kind


def count_recordings(kind: str, heading_ids: Iterable[int]) -> dict[int, int]:
    """Return the number of undeleted recordings under each heading."""
    relation = "recordings" if kind == COLLECTION_KIND else "links__recording"
    count = Count(relation, filter=Q(**{f"{relation}__deleted_at": None}), distinct=True)
    return dict(
        get_headings(kind).filter(pk__in=heading_ids).annotate(total=count).values_list("pk", "total")
    )


def find_duplicates(kind: str) -> list[list[int]]:
    """Return groups of ids whose names differ only in case, accents, punctuation or word order.

    People and places are also grouped across spellings and scripts (Maxamed, Mohamed, محمد).
    """
    groups = defaultdict(list)
    for pk, name in get_headings(kind).order_by("name").values_list("pk", "name"):
        words = fold_label(name).split()
        if kind in PROPER_NAME_KINDS:
            numbers = [word for word in words if word.isdigit()]
            words = compute_name_key(name.replace(",", " ")).split() + numbers
        if words:
            groups[tuple(sorted(words))].append(pk)
    return [ids for ids in groups.values() if len(ids) > 1]


@transaction.atomic
def save_heading(heading: Heading, user: User | None) -> None:
    """Create `heading`, or store its changed fields."""
    kind = get_kind(heading)
    heading.name = clean_value("collection", heading.name)
    if not heading.name:
        raise ArchiveError(_("Enter a name."))
    if get_headings(kind).filter(name=heading.name).exclude(pk=heading.pk).exists():
        raise ArchiveError(_("This name exists already. To join two entries, select both and merge them."))
    previous = get_headings(kind).filter(pk=heading.pk).values().first()
    heading.save()
    if previous is None:
        record_action(user, "create_heading", name=heading.name)
        return
    values = vars(heading)
    if changes := {name: [value, values[name]] for name, value in previous.items() if value != values[name]}:
        record_changes(_list_recording_ids(heading), keeps_text=True)
        record_action(user, "change_heading", name=heading.name, changes=changes)


@transaction.atomic
def merge_headings(target: Heading, sources: Sequence[Heading], user: User | None) -> None:
    """Move the recordings of `sources` to `target`, and delete `sources`."""
    kind = get_kind(target)
    if any(get_kind(source) != kind for source in sources):
        raise ArchiveError(f"sources={list(map(str, sources))} are not all of the target's kind={kind}")
    for source in sources:
        if source.pk == target.pk:
            continue
        recording_ids = _list_recording_ids(source)
        if isinstance(source, Collection) and isinstance(target, Collection):
            _move_recordings(source, target)
        else:
            RecordingTerm.objects.filter(term_id=source.pk).update(term_id=target.pk)
            record_changes(recording_ids, keeps_text=True)
        details = {"changes": {FIELD_NAMES_BY_KIND[kind]: [source.name, target.name]}}
        record_action(user, "merge_headings", None, **details)
        record_actions(user, "edit_metadata", dict.fromkeys(recording_ids, details))
        source.delete()
    if isinstance(target, Term):
        first_link_ids = target.links.values("recording", "role").annotate(first=Min("pk")).values("first")
        target.links.exclude(pk__in=first_link_ids).delete()


@transaction.atomic
def delete_heading(heading: Heading, user: User | None) -> None:
    """Only an unused heading can be deleted, because this cannot be undone."""
    if _list_recording_ids(heading):
        raise ArchiveError(
            _("Some recordings, perhaps deleted ones, use this entry. Merge it into another instead.")
        )
    record_action(user, "delete_heading", name=heading.name)
    heading.delete()


def _move_recordings(source: Collection, target: Collection) -> None:
    Recording.objects.filter(collection=source).update(collection=target)
    if source.description not in target.description:
        target.description = f"{target.description}\n\n{source.description}".strip()
        target.save()


def _list_recording_ids(heading: Heading) -> list[int]:
    lookup = "collection" if isinstance(heading, Collection) else "term_links__term"
    return list(Recording.objects.filter(**{lookup: heading}).values_list("pk", flat=True).distinct())
