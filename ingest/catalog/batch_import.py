"""Imports a catalog as a part of an ingest batch, and pairs the batch's files with its rows."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from ingest.catalog.importing import apply_plan
from ingest.catalog.planning import ImportPlan, Outcome, PlannedRow, plan_import
from ingest.description.cataloging import DEFAULT_LANGUAGE
from ingest.description.metadata import clean_characters
from ingest.discovery import Source, SourceGroup
from ingest.formats.catalog.access_cells import PUBLIC
from ingest.formats.catalog.columns import guess_targets
from ingest.formats.catalog.entries import CatalogEntry, parse_entries
from ingest.formats.catalog.reading import read_catalog
from ingest.jobs.worker import update_index
from ingest.models import Recording
from ingest.pipeline import IngestOptions
from ingest.reporting import Reporter
from search.metadata_terms import prefetch_terms

Assignment = tuple[SourceGroup, Recording | None, IngestOptions]


@contextmanager
def _pause_garbage_collection() -> Iterator[None]:
    """An import allocates millions of objects and no cycles. Scanning them takes a fifth of its time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@_pause_garbage_collection()
def import_catalogs(
    paths: Sequence[Path],
    groups: Sequence[SourceGroup],
    options: IngestOptions,
    reporter: Reporter,
    recording: Recording | None,
    *,
    is_dry_run: bool,
) -> list[Assignment]:
    """Return the groups to ingest. An unreadable catalog raises CatalogError before anything is stored."""
    catalogs = [(path, _read_entries(path, reporter)) for path in paths]
    defaults = replace(options.get_metadata(), language=options.language)
    # The files of an upload to a chosen recording go there, whatever the rows say.
    sources = [] if recording else [source for group in groups for source in group.sources]
    groups_by_source = {source: group for group in groups for source in group.sources}
    assignments: list[Assignment] = []
    matched_sources = set()
    for path, entries in catalogs:
        plan = plan_import(entries, sources, publish=options.publish, defaults=defaults)
        if not is_dry_run:
            with prefetch_terms(_list_indexed_texts(plan)):
                apply_plan(plan, options.user, clean_characters(path.name))
                update_index()
        _report_plan(plan, path, reporter, is_dry_run=is_dry_run, has_files=bool(sources))
        for row in plan.rows:
            if row.sources and row.is_imported:
                assignments.append(
                    (_build_group(row.sources, groups_by_source), row.recording, _limit_options(options, row))
                )
            matched_sources.update(row.sources)
    if recording:
        return [(group, recording, options) for group in groups]
    # A file that matches no row may be a restricted row's, under a mistyped name.
    has_restrictions = any(
        item.access and item.access.level != PUBLIC for _, entries in catalogs for item in entries
    )
    is_withheld = options.publish and has_restrictions
    for group in groups:
        if unmatched := [source for source in group.sources if source not in matched_sources]:
            for source in unmatched:
                consequence = ", so it is not published" if is_withheld else ""
                reporter.report_notice(f"{source.path} matches no row of the catalog{consequence}")
            assignments.append(
                (
                    _build_group(unmatched, groups_by_source),
                    None,
                    replace(options, publish=options.publish and not is_withheld),
                )
            )
    return assignments


def _read_entries(path: Path, reporter: Reporter) -> list[CatalogEntry]:
    catalog = read_catalog(path)
    header, targets = catalog.table.header, guess_targets(catalog.table)
    for notice in catalog.notices:
        reporter.report_notice(f"{path.name}: {notice}")
    if header.number:
        columns = ", ".join(
            f"{cell!r} as {target}" for cell, target in zip(header.cells, targets, strict=True)
        )
        reporter.report_notice(f"{path.name}: the header is row {header.number}, and reads {columns}")
    return parse_entries(catalog.table, targets)


def _list_indexed_texts(plan: ImportPlan) -> Iterator[tuple[str, str]]:
    """Yield the values that take most of the indexing time, with their recordings' languages."""
    for metadata in (row.changes for row in plan.rows if row.outcome == Outcome.NEW):
        texts = [metadata.identifier, metadata.title, metadata.description, *(metadata.subjects or ())]
        texts += [*(metadata.other_titles or {}).values(), *(person.name for person in metadata.people or ())]
        yield from ((text, metadata.language or DEFAULT_LANGUAGE) for text in texts if text)


def _build_group(sources: list[Source], groups_by_source: dict[Source, SourceGroup]) -> SourceGroup:
    """A row's order of files wins over their names. A transcript of a whole tape needs all its sides."""
    group = groups_by_source[sources[0]]
    if list(group.sources) == sources:
        return group
    if not set(sources) < set(group.sources) or sources != sorted(sources, key=group.sources.index):
        sources = [replace(source, side_number=None) for source in sources]
    return SourceGroup(group.name, tuple(sources))


def _limit_options(options: IngestOptions, row: PlannedRow) -> IngestOptions:
    """The plan has applied the metadata and decided the access."""
    return IngestOptions(
        language=row.entry.metadata.language or options.language,
        default_language=options.default_language,
        is_copied=options.is_copied,
        priority=options.priority,
        user=options.user,
    )


def _report_plan(
    plan: ImportPlan, path: Path, reporter: Reporter, *, is_dry_run: bool, has_files: bool
) -> None:
    for row in plan.rows:
        label, notes = f"row {row.entry.row_number}", row.list_notes()
        file_names = ", ".join(source.path.name for source in row.sources)
        if row.outcome == Outcome.ERROR:
            consequence = f"; {file_names} is not ingested" if file_names else ""
            reporter.report_error(f"{path.name}, {label}: {row.entry.error}{consequence}")
        elif row.is_imported and not row.has_audio:
            missing_names = (
                f" ({', '.join(row.entry.file_names)})" if has_files and row.entry.file_names else ""
            )
            notes.insert(
                0, f"not digitized: no file matches{missing_names}" if has_files else "not digitized"
            )
        elif row.sources and len(row.sources) < len(row.entry.file_names):
            notes.insert(0, f"only {len(row.sources)} of its {len(row.entry.file_names)} files match")
        if is_dry_run or row.outcome != Outcome.ERROR:
            access = row.access.level if row.is_imported else ""
            cells = (
                label,
                row.outcome,
                row.entry.metadata.identifier or "",
                row.title,
                access,
                file_names,
                "; ".join(notes),
            )
            reporter.report_result("\t".join(" ".join(str(cell).split()) for cell in cells))
    counts = "".join(f", {count} {outcome.value}" for outcome, count in plan.count_outcomes().items())
    reporter.report_notice(f"{path.name}: {len(plan.rows)} row(s){counts}")
