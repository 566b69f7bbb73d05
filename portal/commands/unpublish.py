"""`raadi unpublish`: makes recordings private."""

import click

from portal.commands.publish import change_access, recordings_argument


@click.command("unpublish")
@recordings_argument
def unpublish_command(references: tuple[str, ...]) -> None:
    """Hide recordings from visitors. RECORDING is an id, a page URL or the source file."""
    change_access(references, "private")
