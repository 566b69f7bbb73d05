"""A recording's term sequences, stored in the index, in which the matcher locates text matches.

Locating them here instead of in each passage gives exact hit counts and phrases across passages, and
reads from the database only the passages that are displayed.
"""

import struct
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from search.query import Scope
from search.schema import Level, get_field_name

_HEADER = struct.Struct("<III")


@dataclass(frozen=True, slots=True)
class Layout:
    """Where each spoken word is. A position counts the written tokens from the start of the recording."""

    passage_ids: NDArray[np.int64]
    passage_starts: NDArray[np.int32]  # The position of each passage's first token.
    times: NDArray[np.float32]  # Per position: the middle of the word, in seconds.
    confidences: NDArray[np.uint8]  # Per position, in hundredths.
    first_sources: NDArray[np.int32]  # Per normalized token: the first and last position it came from.
    last_sources: NDArray[np.int32]

    def pack(self) -> bytes:
        header = _HEADER.pack(len(self.passage_ids), len(self.times), len(self.first_sources))
        # Differences are nearly constant, so they compress to almost nothing.
        sources = [np.diff(self.first_sources, prepend=0), self.last_sources - self.first_sources]
        return b"".join(
            [
                header,
                self.passage_ids.astype("<i8").tobytes(),
                self.passage_starts.astype("<i4").tobytes(),
                self.times.astype("<f4").tobytes(),
                self.confidences.tobytes(),
                zlib.compress(np.concatenate(sources).astype("<i4").tobytes(), 1),
            ]
        )


def unpack_layout(data: bytes) -> Layout:
    passage_count, position_count, _ = _HEADER.unpack_from(data)
    arrays, offset = [], _HEADER.size
    counts = (passage_count, passage_count, position_count, position_count)
    for dtype, count in zip(("<i8", "<i4", "<f4", "u1"), counts, strict=True):
        arrays.append(np.frombuffer(data, dtype, count, offset))
        offset += arrays[-1].nbytes
    steps, extents = np.frombuffer(zlib.decompress(data[offset:]), "<i4").reshape(2, -1)
    first_sources = np.cumsum(steps, dtype=np.int32)
    passage_ids, passage_starts, times, confidences = arrays
    return Layout(passage_ids, passage_starts, times, confidences, first_sources, first_sources + extents)


class Concordance:
    """`sequences` maps field names to space-separated terms."""

    def __init__(self, sequences: Mapping[str, str], packed_layout: bytes) -> None:
        self._sequences = {name: f" {sequence} " for name, sequence in sequences.items()}
        self._packed_layout = packed_layout

    @cached_property
    def layout(self) -> Layout:
        return unpack_layout(self._packed_layout)

    @cached_property
    def words(self) -> list[str]:
        """The written word at each position."""
        return self.list_terms(get_field_name(Scope.SPEECH, Level.WRITTEN))

    def list_terms(self, field: str) -> list[str]:
        return self._sequences.get(field, "").split()

    def find_terms(self, field: str, terms: str, *, is_prefix: bool = False) -> list[int]:
        """Return each index in `field` at which the space-separated `terms` start."""
        sequence, needle = self._sequences.get(field, ""), f" {terms}" if is_prefix else f" {terms} "
        indexes, index, previous_offset = [], 0, 0
        offset = sequence.find(needle)
        while offset >= 0:
            index += sequence.count(" ", previous_offset, offset)
            indexes.append(index)
            previous_offset, offset = offset, sequence.find(needle, offset + 1)
        return indexes
