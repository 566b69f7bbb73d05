"""`raadi export`: writes the archive's catalog, or a BagIt bag of its recordings."""

from pathlib import Path

import click

FORMATS_BY_SUFFIX = {".csv": "csv", ".xlsx": "xlsx", ".xml": "pbcore", "": "bag"}


@click.command("export")
@click.argument("destination", type=click.Path(path_type=Path))
@click.argument("references", metavar="[RECORDING]...", nargs=-1)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(FORMATS_BY_SUFFIX.values())),
    help="By default .csv, .xlsx and .xml select a catalog, and a name without a suffix selects a bag.",
)
@click.option("--collection", metavar="NAME", help="Export only this collection.")
def export_command(
    destination: Path, references: tuple[str, ...], format_name: str | None, collection: str | None
) -> None:
    """Write a catalog file or a BagIt directory, which `raadi ingest` reads back.

    Without RECORDING ids the whole archive is exported, private recordings included. A bag also holds the
    masters and the unredacted transcripts. DESTINATION must not exist.
    """
    format_name = format_name or FORMATS_BY_SUFFIX.get(destination.suffix.lower())
    if format_name is None:
        raise click.UsageError(f"the suffix {destination.suffix} names no format; give --format")
    if destination.exists():
        raise click.ClickException(f"{destination} exists already")
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.access import OPERATOR, get_visible_recordings
    from ingest.administration.publishing import resolve_recording

    recordings = get_visible_recordings(OPERATOR)
    if references:
        recordings = recordings.filter(pk__in=[resolve_recording(reference).pk for reference in references])
    if collection:
        recordings = recordings.filter(collection__name=collection)
        if not recordings.exists():
            raise click.ClickException(f"no recording is in collection={collection!r}")
    if format_name == "bag":
        from ingest.preservation.bag_export import export_bag
        from portal.batch import ConsoleReporter

        export_bag(recordings, destination, ConsoleReporter())
    else:
        from ingest.catalog.exporting import export_catalog

        destination.write_bytes(export_catalog(recordings, format_name))
    click.echo(f"Exported {recordings.count()} recording(s) to {destination}", err=True)
