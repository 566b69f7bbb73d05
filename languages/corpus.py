"""Read the lines of plain-text and JSON Lines files."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from languages.errors import LanguageError

TEXT_SUFFIXES = (".txt", ".jsonl", ".srt", ".vtt")
# Tags, addresses, and the "title: ... text:" header that Wikipedia exports put before an article.
_MARKUP = re.compile(r"<[^<>\n]*>|https?://\S+|\Atitle:\n.*\n\nurl:\n.*\n\ntext:\n")


def decode_lines(stream: BinaryIO, source: str, encoding: str = "utf-8-sig") -> Iterator[str]:
    """Yield the lines of `stream` as they arrive. Raises LanguageError, naming `source`, for other bytes."""
    problem = f"{source} is not {encoding.removesuffix('-sig')} text"
    advice = "name its encoding with --encoding, such as utf-16 or cp1252"
    try:
        for line in TextIOWrapper(stream, encoding):
            if "\0" in line:
                raise LanguageError(f"{problem} (it has NUL bytes); {advice}")
            yield line.removesuffix("\n")
    except UnicodeError as error:
        raise LanguageError(f"{problem}; {advice}") from error


def read_corpus_lines(paths: Iterable[Path], encoding: str = "utf-8-sig") -> Iterator[str]:
    """Yield the lines of files, and of the text files under directories.

    A .jsonl file has one document per line, in the key "text", whose HTML markup is removed.
    """
    for path in paths:
        if path.is_dir():
            file_paths = (child for child in sorted(path.rglob("*")) if child.suffix.lower() in TEXT_SUFFIXES)
            yield from read_corpus_lines(file_paths, encoding)
            continue
        with path.open("rb") as stream:
            lines = decode_lines(stream, str(path), encoding)
            yield from _read_documents(lines, path) if path.suffix.lower() == ".jsonl" else lines


def _read_documents(lines: Iterable[str], path: Path) -> Iterator[str]:
    for line_number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            text = html.unescape(json.loads(line)["text"])
        except (ValueError, KeyError, TypeError) as error:
            message = f'{path}, line {line_number}: expected a JSON object with a string in "text"'
            raise LanguageError(message) from error
        yield from _MARKUP.sub("", text).splitlines()
