"""`raadi relink`: finds referenced masters that have moved."""

from pathlib import Path

import click


@click.command("relink")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(exists=True, path_type=Path))
def relink_command(paths: tuple[Path, ...]) -> None:
    """Search PATH for the offline masters of `raadi ingest --no-copy`, by checksum.

    Prints each master that is relinked or still offline. The exit status is 1 if any is still offline.
    """
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.audio.relinking import list_offline_masters, relink_masters

    errors: list[str] = []
    for master in relink_masters(paths, errors):
        click.echo(f"relinked\t{master.recording.public_id}\t{master.path}")
    for message in errors:
        click.echo(f"Error: {message}", err=True)
    offline_masters = list_offline_masters()
    for master in offline_masters:
        click.echo(f"offline\t{master.recording.public_id}\t{master.path}")
    click.echo(f"{len(offline_masters)} master(s) are offline.", err=True)
    if offline_masters or errors:
        raise SystemExit(1)
