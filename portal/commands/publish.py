"""`raadi publish`: makes recordings public."""

import click

recordings_argument = click.argument("references", metavar="RECORDING...", nargs=-1, required=True)


@click.command("publish")
@recordings_argument
def publish_command(references: tuple[str, ...]) -> None:
    """Make recordings visible to visitors. RECORDING is an id, a page URL or the source file."""
    change_access(references, "public")


def change_access(references: tuple[str, ...], access: str) -> None:
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.administration.publishing import resolve_recording, set_access
    from ingest.jobs.worker import update_index
    from ingest.models import Access
    from portal.listing import format_recording

    recordings = [resolve_recording(reference) for reference in references]
    set_access(recordings, Access(access))
    update_index()
    for recording in recordings:
        print(format_recording(recording))
