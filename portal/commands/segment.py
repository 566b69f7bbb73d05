"""`raadi segment`: splits Arabic dialogue into morphemes and minimal discursive units."""

import gc
import sys
from pathlib import Path
from typing import BinaryIO

import click

from languages.arabic.segmentation.options import DEFAULT_METHOD, METHODS

# Far above 100,000 words in any encoding, so that the word limit is the one that users meet.
_MAX_BYTE_COUNT = 16 * 2**20


@click.command("segment")
@click.argument("file", type=click.File("rb"), default="-")
@click.option("--json", "is_json", is_flag=True, help="Print JSON. The same as --format json.")
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["text", "json", "conllu"], case_sensitive=False),
    default="text",
    show_default=True,
)
@click.option(
    "--method",
    type=click.Choice(METHODS, case_sensitive=False),
    default=DEFAULT_METHOD,
    show_default=True,
    help="A conditional random field, or one of the paper's three grammars.",
)
@click.option(
    "--model",
    "model_directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A directory that `raadi model build-segmenter` wrote. Default: the shipped model.",
)
def segment_command(
    file: BinaryIO, is_json: bool, format_name: str, method: str, model_directory: Path | None
) -> None:
    """Split Arabic dialogue into morphemes and minimal discursive units.

    Reads FILE or stdin, one turn per line, up to 100,000 words. A line may begin with a speaker label such
    as "A:". The text format puts units in brackets and disfluent words in braces, and numbers the parts
    of a unit that is dispersed over several turns.
    """
    from languages.arabic.segmentation.json_output import write_json
    from languages.arabic.segmentation.model_files import SHIPPED_MODEL_DIRECTORY, load_segmenter
    from languages.arabic.segmentation.text_output import write_brackets, write_conllu

    text = _read_text(file)
    segmenter = load_segmenter(model_directory or SHIPPED_MODEL_DIRECTORY)
    write = {"text": write_brackets, "json": write_json, "conllu": write_conllu}[
        "json" if is_json else format_name
    ]
    # The result is millions of acyclic objects, which the cycle collector would traverse again and again.
    gc.disable()
    try:
        sys.stdout.buffer.write(write(segmenter.segment_text(text, method)).encode())
    finally:
        gc.enable()


def _read_text(file: BinaryIO) -> str:
    from asr.text_files import decode_text

    content = file.read(_MAX_BYTE_COUNT + 1)
    if len(content) > _MAX_BYTE_COUNT:
        raise click.ClickException(
            f"the input is larger than {_MAX_BYTE_COUNT >> 20} MiB; split it into parts"
        )
    try:
        text = decode_text(content)
    except UnicodeDecodeError as error:
        raise click.ClickException("the input is not text in UTF-8, UTF-16 or Windows-1256") from error
    if "\0" in text:
        raise click.ClickException("the input is not text: it has NUL bytes")
    return text
