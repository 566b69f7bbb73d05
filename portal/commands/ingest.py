"""`raadi ingest`: adds files to the archive."""

from pathlib import Path
from typing import Any

import click


@click.command("ingest")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path)
)
@click.option("--language", metavar="CODE", help="Spoken language, such as so, aa, ar or fr.  [default: so]")
@click.option("--publish", is_flag=True, help="Make the recordings public. Without it they are private.")
@click.option("--collection", metavar="NAME", help="Collection to put the recordings in.")
@click.option("--date", metavar="YYYY[-MM[-DD]]", help="Date of the recordings.")
@click.option("--subject", "subjects", metavar="TEXT", multiple=True, help="Subject; may be repeated.")
@click.option("--dry-run", is_flag=True, help="Validate the files and print what would be done.")
def ingest_command(paths: tuple[Path, ...], dry_run: bool, **options: Any) -> None:
    """Add audio or video files, or directories of them, and return when they are searchable.

    A .json, .vtt or .srt transcript with a recording's file stem supplies its words; other recordings are
    decoded. After an interruption, the same command resumes.
    """
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.pipeline import IngestOptions
    from portal.batch import Batch

    batch = Batch(paths, IngestOptions(**options))
    try:
        if dry_run:
            batch.preview_sources()
        else:
            batch.ingest_sources()
    except KeyboardInterrupt:
        click.echo("\nInterrupted. Run the same command to resume.", err=True)
        raise SystemExit(130) from None
    if batch.error_count:
        raise SystemExit(1)
