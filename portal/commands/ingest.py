"""`raadi ingest`: adds files to the archive."""

from pathlib import Path
from typing import Any

import click

PATH_TYPE = click.Path(readable=False, path_type=Path)
CATALOG_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xml")


@click.command("ingest")
@click.argument("paths", metavar="PATH...", nargs=-1, type=PATH_TYPE)
@click.option(
    "--language", metavar="CODE", help="Spoken language, such as so, aa, ar or fr.  [default: detected]"
)
@click.option(
    "--catalog",
    "catalog_paths",
    metavar="FILE",
    multiple=True,
    type=PATH_TYPE,
    help="CSV, XLSX or PBCore catalog that describes the recordings. With it, PATH is optional.",
)
@click.option("--publish", is_flag=True, help="Make the recordings public. Without it they are private.")
@click.option("--collection", metavar="NAME", help="Collection to put the recordings in.")
@click.option("--date", metavar="DATE", help="Date of the recordings, such as 1977-06-27, 1977 or 197X.")
@click.option("--subject", "subjects", metavar="TEXT", multiple=True, help="Subject; may be repeated.")
@click.option("--recording", "reference", metavar="ID", help="Add the files to this recording, as sides.")
@click.option(
    "--no-copy", is_flag=True, help="Reference the masters where they are, instead of copying them."
)
@click.option("--dry-run", is_flag=True, help="Validate the files and print what would be done.")
def ingest_command(
    paths: tuple[Path, ...],
    catalog_paths: tuple[Path, ...],
    reference: str | None,
    no_copy: bool,
    dry_run: bool,
    **options: Any,
) -> None:
    """Add audio or video files, directories or bags, and return when they are searchable.

    A transcript with a recording's file stem supplies its words; other recordings are decoded. Files such as
    K7-0412_A.wav and K7-0412_B.wav are the sides of one recording. After an interruption, the same command
    resumes.
    """
    if not paths and not catalog_paths:
        raise click.UsageError("Give at least one PATH, or --catalog.")
    if all(path.suffix.lower() in CATALOG_SUFFIXES for path in paths):
        paths, catalog_paths = (), paths + catalog_paths
    if reference and catalog_paths:
        raise click.UsageError("--recording and --catalog cannot be combined.")
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.administration.publishing import resolve_recording
    from ingest.batch import Batch
    from ingest.pipeline import IngestOptions
    from portal.batch import ConsoleReporter, run_batch

    reporter = ConsoleReporter()
    recording = resolve_recording(reference) if reference else None
    try:
        batch = Batch(
            paths, IngestOptions(is_copied=not no_copy, **options), reporter, catalog_paths, recording
        )
        if dry_run:
            batch.preview_groups()
        else:
            run_batch(batch)
    except KeyboardInterrupt:
        click.echo("\nInterrupted. Run the same command to resume.", err=True)
        raise SystemExit(130) from None
    if reporter.errors:
        raise SystemExit(1)
