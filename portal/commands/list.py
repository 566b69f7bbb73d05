"""`raadi list`: prints the archive's recordings."""

import click


@click.command("list")
def list_command() -> None:
    """Print each recording's id, access, language, duration, transcript status and title."""
    from portal.bootstrap import open_archive

    open_archive()
    from ingest.access import OPERATOR, get_visible_recordings
    from portal.listing import format_recording

    for recording in get_visible_recordings(OPERATOR).order_by("pk").iterator():
        print(format_recording(recording))
