"""The option that selects a transcript's output format."""

import click

from ingest.formats import FORMAT_NAMES

format_option = click.option(
    "--format",
    "format_name",
    type=click.Choice(FORMAT_NAMES, case_sensitive=False),
    default="json",
    show_default=True,
)
