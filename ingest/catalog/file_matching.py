"""Matches a catalog's rows with file names. It compares names only, and never opens a path from a cell."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from pathlib import PurePosixPath
from typing import Generic, NamedTuple, TypeVar

from ingest.description.folding import fold_label
from ingest.errors import CatalogError
from ingest.sides import parse_side

Item = TypeVar("Item", bound=Hashable)


class NamedFile(NamedTuple):
    parts: tuple[str, ...]  # The directories and the name, in lower case.
    side_number: int
    position: int


class FileIndex(Generic[Item]):
    def __init__(self, items: Iterable[tuple[str, Item]]) -> None:
        """`items` pairs each file's path with the value that a match returns."""
        self._items: list[Item] = []
        self._by_name: dict[str, list[NamedFile]] = defaultdict(list)
        self._by_stem: dict[str, list[NamedFile]] = defaultdict(list)
        self._by_side_base: dict[str, list[NamedFile]] = defaultdict(list)
        for path, item in items:
            parts = split_path(path)
            stem = PurePosixPath(parts[-1]).stem
            side = parse_side(stem)
            file = NamedFile(parts, side.number if side else 0, len(self._items))
            self._items.append(item)
            self._by_name[parts[-1]].append(file)
            self._by_stem[fold_label(stem)].append(file)
            if side:
                self._by_side_base[fold_label(side.base)].append(file)

    def find_named(self, cell: str) -> list[Item]:
        """Match by name, else by stem, else as the common name of several sides. Directories break ties."""
        parts = split_path(cell)
        if not self._items or not parts:
            return []
        stems = (parts[-1], PurePosixPath(parts[-1]).stem)
        files = self._by_name.get(parts[-1]) or self._find_by_stem(stems, self._by_stem)
        files = files or self._find_by_stem(stems, self._by_side_base)
        overlaps = [_count_common_directories(parts, file.parts) for file in files]
        best_overlap = max(overlaps, default=0)
        # A cell that names a directory does not mean a file of that name in other ones.
        is_elsewhere = len(files) > 1 and len(parts) > 1 and not best_overlap
        files = [file for file, overlap in zip(files, overlaps, strict=True) if overlap == best_overlap]
        return [] if is_elsewhere else self._list_items(files, cell)

    def find_by_identifier(self, identifier: str, *, is_side_base: bool) -> list[Item]:
        """Punctuation is ignored, since a file name cannot hold the slashes of "RTD/77/12"."""
        if not self._items:
            return []
        table = self._by_side_base if is_side_base else self._by_stem
        return self._list_items(self._find_by_stem([identifier], table), identifier)

    def _find_by_stem(self, stems: Iterable[str], table: dict[str, list[NamedFile]]) -> list[NamedFile]:
        return next((table[key] for stem in stems if (key := fold_label(stem)) and key in table), [])

    def _list_items(self, files: list[NamedFile], name: str) -> list[Item]:
        files = sorted(files, key=lambda file: file.side_number)
        if len({file.side_number for file in files}) < len(files):
            paths = ", ".join("/".join(file.parts[-2:]) for file in files[:4])
            raise CatalogError(f"{name!r} matches several files ({paths}); name one in a file column")
        return [self._items[file.position] for file in files]


def split_path(path: str) -> tuple[str, ...]:
    parts = re.split(r"[/\\]", unicodedata.normalize("NFC", path).casefold())
    return tuple(part for part in parts if part not in ("", ".", ".."))


def _count_common_directories(first: Sequence[str], second: Sequence[str]) -> int:
    pairs = list(zip(reversed(first[:-1]), reversed(second[:-1]), strict=False))
    return next((index for index, (one, other) in enumerate(pairs) if one != other), len(pairs))
