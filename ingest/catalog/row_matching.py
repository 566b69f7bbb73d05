"""Finds the files and the stored recording that each row of a catalog describes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import TypeVar
from urllib.parse import unquote

from ingest.audio.storage import compute_checksum
from ingest.catalog.file_matching import FileIndex, split_path
from ingest.description.cataloging import find_changed_values
from ingest.discovery import Source
from ingest.errors import CatalogError
from ingest.formats.catalog.entries import CatalogEntry
from ingest.models import Master, Recording

Item = TypeVar("Item", bound=Hashable)


@dataclass(slots=True)
class RowMatch:
    entry: CatalogEntry
    sources: list[Source] = field(default_factory=list)
    recording_id: int | None = None


def match_rows(entries: Sequence[CatalogEntry], sources: Sequence[Source]) -> list[RowMatch]:
    """Match by Raadi ID, identifier, file content, then file name. A conflict becomes the entry's error."""
    entries = _join_side_rows(entries)
    matches = [RowMatch(entry) for entry in entries]
    _reject_repeats(matches, lambda match: match.entry.public_id or _get_identifier_key(match.entry))
    for index, items in _assign_files(entries, [(str(item.path), item) for item in sources]).items():
        matches[index].sources = items
    _match_keys(matches)
    _match_contents(matches)
    _match_stored_names(matches)
    _reject_repeats(matches, lambda match: match.recording_id)
    return matches


def _get_identifier_key(entry: CatalogEntry) -> str:
    return (entry.metadata.identifier or "").casefold()


def _join_side_rows(entries: Sequence[CatalogEntry]) -> list[CatalogEntry]:
    """A row that repeats an identifier, and otherwise adds only files, lists further sides."""
    first_entries: dict[str, CatalogEntry] = {}
    joined = []
    for entry in entries:
        first = first_entries.setdefault(key, entry) if (key := _get_identifier_key(entry)) else entry
        is_repeat = first is not entry and not entry.error and not entry.public_id
        if (
            is_repeat
            and entry.access == first.access
            and not find_changed_values(first.metadata, entry.metadata)
        ):
            first.file_names = tuple(dict.fromkeys([*first.file_names, *entry.file_names]))
            first.notices.append(f"row {entry.row_number} repeats it and is joined to it")
        else:
            joined.append(entry)
    return joined


def _reject_repeats(matches: Sequence[RowMatch], get_key: Callable[[RowMatch], Hashable]) -> None:
    """Neither row is imported, because the other one may restrict access."""
    first_matches: dict[Hashable, RowMatch] = {}
    for match in matches:
        if (key := get_key(match)) and (first := first_matches.setdefault(key, match)) is not match:
            for entry, other in ((match.entry, first.entry), (first.entry, match.entry)):
                entry.error = entry.error or f"row {other.row_number} describes the same recording"


def _assign_files(
    entries: Sequence[CatalogEntry], files: Sequence[tuple[str, Item]]
) -> dict[int, list[Item]]:
    """Return files by entry index. A file column wins over an identifier, and a whole stem over a side."""
    if not files:
        return {}
    file_index = FileIndex(files)
    lookups: list[Callable[[CatalogEntry], list[Item]]] = [
        lambda entry: [item for name in entry.file_names for item in file_index.find_named(name)],
        lambda entry: file_index.find_by_identifier(entry.metadata.identifier or "", is_side_base=False),
        lambda entry: file_index.find_by_identifier(entry.metadata.identifier or "", is_side_base=True),
    ]
    assigned: dict[int, list[Item]] = {}
    owners: dict[Item, CatalogEntry] = {}
    for lookup in lookups:
        claimed_earlier = set(owners)
        for index, entry in enumerate(entries):
            if index in assigned:
                continue
            try:
                items = [item for item in dict.fromkeys(lookup(entry)) if item not in claimed_earlier]
            except CatalogError as error:
                entry.error = entry.error or str(error)
                continue
            for item in items:
                if (owner := owners.setdefault(item, entry)) is not entry:
                    for one, other in ((entry, owner), (owner, entry)):
                        one.error = one.error or f"row {other.row_number} has the same file"
            if items:
                assigned[index] = items
    return assigned


def _match_keys(matches: Sequence[RowMatch]) -> None:
    ids_by_public_id: dict[str, int] = {}
    ids_by_identifier = defaultdict(list)
    deleted_ids = set()
    ids_by_file_names: dict[Hashable, int] = {}
    rows = Recording.objects.values_list("pk", "public_id", "identifier", "deleted_at", "expected_file_names")
    for pk, public_id, identifier, deleted_at, file_names in rows.iterator():
        ids_by_public_id[public_id] = pk
        if deleted_at:
            deleted_ids.add(pk)
        if identifier:
            ids_by_identifier[identifier.casefold()].append(pk)
        elif file_names:
            ids_by_file_names[tuple(map(split_path, file_names))] = pk
    for match in matches:
        entry = match.entry
        ids = ids_by_identifier.get(_get_identifier_key(entry), [])
        ids = [pk for pk in ids if pk not in deleted_ids] or ids[:1]
        if entry.public_id in ids_by_public_id:
            match.recording_id = ids_by_public_id[entry.public_id]
        elif len(ids) > 1:
            entry.error = entry.error or f"{len(ids)} recordings have this identifier; merge or rename them"
        elif ids:
            match.recording_id = ids[0]
        elif ids_by_file_names:
            match.recording_id = ids_by_file_names.get(tuple(map(split_path, entry.file_names)))


def _match_contents(matches: Sequence[RowMatch]) -> None:
    """Only a file that has the size of a stored master is read."""
    pending = [match for match in matches if match.sources and match.recording_id is None]
    sizes = set(Master.objects.values_list("byte_count", flat=True)) if pending else set()
    for match in pending:
        checksums = []
        for source in match.sources:
            with suppress(OSError):  # Ingest reports it.
                if source.path.stat().st_size in sizes:
                    checksums.append(compute_checksum(source.path))
        if checksums:
            recordings = Recording.objects.filter(masters__checksum__in=checksums)
            _adopt_recording(match, dict(recordings.values_list("pk", "identifier")))


def _match_stored_names(matches: Sequence[RowMatch]) -> None:
    """Describe recordings that were ingested before their catalog."""
    pending = [match for match in matches if not match.sources and match.recording_id is None]
    if not pending:
        return
    masters = Master.objects.filter(recording__identifier="", recording__deleted_at=None)
    matched_ids = {match.recording_id for match in matches}
    rows = masters.values_list("quoted_source_path", "original_name", "recording_id", "pk")
    files = [
        (f"{PureWindowsPath(unquote(path)).parent}/{name}", (recording_id, pk))
        for path, name, recording_id, pk in rows
        if recording_id not in matched_ids
    ]
    for index, items in _assign_files([match.entry for match in pending], files).items():
        _adopt_recording(pending[index], {recording_id: "" for recording_id, _pk in items})


def _adopt_recording(match: RowMatch, identifiers_by_id: dict[int, str]) -> None:
    entry = match.entry
    if len(identifiers_by_id) > 1:
        entry.error = (
            entry.error or f"its files belong to {len(identifiers_by_id)} recordings; merge them first"
        )
        return
    for pk, identifier in identifiers_by_id.items():
        if identifier and entry.metadata.identifier:
            entry.error = entry.error or f"its file belongs to the recording with identifier={identifier!r}"
        else:
            match.recording_id = pk
