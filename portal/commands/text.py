"""`raadi text`: show how text is analyzed, and learn an archive's spelling table."""

import codecs
import sys
from pathlib import Path
from typing import BinaryIO

import click

from languages import Language, LanguageError, get_language
from languages.corpus import decode_lines, read_corpus_lines
from languages.line_analyses import analyze_line
from languages.registry import get_spelling_path
from languages.spelling import write_spelling_rows
from languages.spelling_learner import learn_spelling_rows


def _check_encoding(context: click.Context, parameter: click.Parameter, encoding: str) -> str:
    try:
        "".encode(codecs.lookup(encoding).name)
    except LookupError as error:
        raise click.BadParameter(f"{encoding!r} is not a text encoding") from error
    return encoding


_language_option = click.option(
    "--language",
    required=True,
    metavar="CODE",
    callback=lambda context, parameter, code: get_language(code),
    help="so, aa, ar or fr. Any other code gets generic Unicode rules.",
)
_encoding_option = click.option(
    "--encoding", default="utf-8-sig", callback=_check_encoding, help="Encoding of the input. Default: UTF-8."
)


@click.group("text")
def text_command() -> None:
    """Normalize text, or show its roots, stems or phones."""


def _add_line_command(name: str, description: str) -> None:
    @text_command.command(
        name, help=f"{description}\n\nReads FILES or stdin; writes one line per input line."
    )
    @click.argument("files", nargs=-1, type=click.File("rb"))
    @_language_option
    @_encoding_option
    def analyze_lines(files: tuple[BinaryIO, ...], language: Language, encoding: str) -> None:
        output = sys.stdout.buffer
        is_interactive = output.isatty()
        for stream in files or (sys.stdin.buffer,):
            for line in decode_lines(stream, getattr(stream, "name", "<stdin>"), encoding):
                output.write(f"{' '.join(analyze_line(name, language, line))}\n".encode())
                if is_interactive:
                    output.flush()


_add_line_command("normalize", "Print canonical spellings, with numbers as words.")
_add_line_command("stems", "Print the stem of each normalized word.")
_add_line_command("roots", "Print the roots of each word, joined with '-'.")
_add_line_command("phones", "Print the IPA phones of each word, separated by spaces.")


@text_command.command("learn-spelling")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@_language_option
@_encoding_option
@click.option(
    "--output",
    "output_path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the table to this file, and leave the archive's table as it is.",
)
@click.option("--from-scratch", is_flag=True, help="Start from an empty table instead of the one in use.")
def learn_spelling(
    paths: tuple[Path, ...], language: Language, encoding: str, output_path: Path | None, from_scratch: bool
) -> None:
    """Learn a spelling table from texts, and install it for this archive.

    PATHS are text files, or directories of .txt, .jsonl, .srt and .vtt files.
    """
    base_rows = [] if from_scratch else language.read_spelling_rows()
    rows = learn_spelling_rows(read_corpus_lines(paths, encoding), language, base_rows)
    table_path = output_path or get_spelling_path(language.code)
    if table_path is None:
        raise LanguageError("no spelling directory is configured; pass --output")
    write_spelling_rows(table_path, rows)
    click.echo(f"{table_path}: {len(rows):,} words, {sum(len(row) - 1 for row in rows):,} variants")
    if not output_path:
        click.echo("The archive now uses this table. Run `raadi reindex` to apply it to the index.", err=True)
