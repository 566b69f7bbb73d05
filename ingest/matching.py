"""Finds the recording that new files belong to, by their names, where only one can be meant."""

import hashlib
import os
from pathlib import PurePath

from django.db.models import QuerySet

from ingest.discovery import Source, SourceGroup, normalize_name
from ingest.models import Recording


def compute_sibling_key(group: SourceGroup, source: Source) -> str:
    """Sides are siblings only in one directory: every shelf has its own "tape1_A.wav"."""
    if source.side_number is None:
        return ""
    location = source.path.resolve().parent / normalize_name(group.name)
    return hashlib.sha256(os.fsencode(location)).hexdigest()


def match_recording(group: SourceGroup) -> Recording | None:
    """Try the file names that a catalog gave, then the identifier, then sides that were ingested earlier."""
    recordings = Recording.objects.filter(deleted_at=None)
    names = {
        normalize_name(name) for source in group.sources for name in (source.path.name, source.path.stem)
    }
    expecting_ids = [
        pk
        for pk, file_names in recordings.exclude(expected_file_names=[]).values_list(
            "pk", "expected_file_names"
        )
        if any(normalize_name(PurePath(file_name).name) in names for file_name in file_names)
    ]
    for recording in (candidates := list(recordings.filter(pk__in=expecting_ids[:2]))):
        stored_names = {normalize_name(master.original_name) for master in recording.masters.all()}
        if len(candidates) == 1 and not stored_names & names:
            return recording
    stems = [group.name, group.sources[0].path.stem] if len(group.sources) == 1 else [group.name]
    for stem in dict.fromkeys(reversed(stems)):
        identifier = stem.encode("utf-8", "replace").decode("utf-8")
        if identifier and (
            match := _choose_recording(recordings.filter(identifier__iexact=identifier), group)
        ):
            return match
    key = compute_sibling_key(group, group.sources[0])
    return _choose_recording(recordings.filter(masters__sibling_key=key).distinct(), group) if key else None


def _choose_recording(candidates: QuerySet[Recording], group: SourceGroup) -> Recording | None:
    """Return the only candidate that has no audio yet or lacks exactly these sides."""
    new_numbers = {source.side_number for source in group.sources}
    matches = []
    for recording in candidates.prefetch_related("masters"):
        numbers = {master.side_number for master in recording.masters.all()}
        if not numbers or (None not in numbers | new_numbers and not numbers & new_numbers):
            matches.append(recording)
    return matches[0] if len(matches) == 1 else None
