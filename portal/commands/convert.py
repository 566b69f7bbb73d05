"""`raadi convert`: reads a transcript and prints it in another format."""

from pathlib import Path

import click

from ingest.formats import read_document, write_transcript
from ingest.formats.transcript_json import write_untimed_json
from portal.commands.format_option import format_option


@click.command("convert")
@click.argument("path", metavar="FILE", type=click.Path(readable=False, path_type=Path))
@format_option
def convert_command(path: Path, format_name: str) -> None:
    """Print a transcript in another format.

    FILE is Transcriber, ELAN, TextGrid, WebVTT, SRT, CTM, STM, OHMS XML, DOCX, plain text, or the JSON of
    Raadi or Whisper.
    """
    document = read_document(path)
    if document.segments:
        click.echo(write_transcript(document.segments, format_name, path.name), nl=False)
        return
    text = document.untimed_text
    cause = "the text has no times; `raadi align` adds them" if text else "the record has no transcript"
    if format_name not in ("txt", "json"):
        raise click.ClickException(f"{path}: {cause}")
    if format_name == "json" or not text:
        click.echo(f"Notice: {path}: {cause}", err=True)
    click.echo(write_untimed_json(text) if format_name == "json" else text, nl=False)
