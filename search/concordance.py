"""A recording's term sequences, stored in the index, in which the matcher locates text matches.

Locating them here instead of in each passage gives exact hit counts and phrases across passages, and
reads from the database only the passages that are displayed.
"""

import json
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from search.schema import Level

TIME_UNITS_PER_SECOND = 10
_TYPE_CODES = {1: "B", 2: "H", 4: "I", 8: "Q"}  # NumPy's own codes differ between platforms.
_ALIGNMENT = 8  # A memoryview cannot index an unaligned array.


class Layout(NamedTuple):
    """Where each word is. A position counts the written tokens: the speech first, then the other tiers.

    Each member is a sequence of non-negative integers. Times are in TIME_UNITS_PER_SECOND.
    """

    passage_ids: Any
    passage_starts: Any  # The position of each passage's first token.
    passage_times: Any  # The start time of each passage of the speech.
    times: Any  # Per position of the speech: the middle of the word.
    confidences: Any  # Per position, in hundredths.
    first_sources: Any  # Per normalized token: the first position that it came from,
    extents: Any  # and the number of further positions.


def pack_concordance(
    speech: Mapping[Level, Sequence[str]], layout: Layout | None, metadata: Mapping[str, str]
) -> bytes:
    """Return a line of JSON, then the arrays that it lists. `metadata` has space-separated terms by field.

    The speech is stored as indexes into its sorted, distinct terms, which all levels share.
    """
    arrays: dict[str, Any] = {}
    if layout:
        terms = sorted(set().union(*speech.values()))
        encoded_terms = list(map(str.encode, terms))
        get_index = dict(zip(terms, range(len(terms)), strict=True)).__getitem__
        arrays = {
            "characters": np.frombuffer(b"".join(encoded_terms), np.uint8),
            "term_starts": list(accumulate(map(len, encoded_terms), initial=0)),
            **layout._asdict(),
            **{level: list(map(get_index, sequence)) for level, sequence in speech.items()},
        }
    body, entries = bytearray(), {}
    for name, values in arrays.items():
        array = np.asarray(values, np.int64)
        array = array.astype(np.min_scalar_type(array.max(initial=0)))
        entries[name] = (_TYPE_CODES[array.itemsize], len(body), len(body) + array.nbytes)
        body += array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
    header = json.dumps([entries, {field: f" {terms} " for field, terms in metadata.items()}]).encode()
    return b"".join([header, b" " * (-(len(header) + 1) % _ALIGNMENT), b"\n", body])


class Concordance:
    """Reads the result of `pack_concordance` in place."""

    def __init__(self, data: bytes) -> None:
        header_length = data.index(b"\n") + 1
        entries, self._metadata = json.loads(data[:header_length])
        body = memoryview(data)[header_length:]
        self._arrays = {name: body[start:end].cast(code) for name, (code, start, end) in entries.items()}
        self.has_content = bool(entries)
        self.layout = Layout(*[self._arrays.get(name, ()) for name in Layout._fields])
        self._characters = bytes(self._arrays.get("characters", b""))
        self._term_starts = self._arrays.get("term_starts", (0,))
        self._term_indexes = range(len(self._term_starts) - 1)

    def get_word(self, position: int) -> str:
        return self._get_term(self._arrays[Level.WRITTEN][position]).decode()

    def has_metadata_text(self, field: str, text: str) -> bool:
        """A cheap test that rules out most patterns before `find_metadata_terms`."""
        return text in self._metadata.get(field, "")

    def find_metadata_terms(self, field: str, terms: Sequence[str], is_prefix: bool = False) -> list[int]:
        """Return each index in `field` at which the consecutive `terms` start."""
        sequence, needle = self._metadata.get(field, ""), " " + " ".join(terms) + ("" if is_prefix else " ")
        indexes, index, previous_offset = [], 0, 0
        offset = sequence.find(needle)
        while offset >= 0:
            index += sequence.count(" ", previous_offset, offset)
            indexes.append(index)
            previous_offset, offset = offset, sequence.find(needle, offset + 1)
        return indexes

    def find_speech_terms(self, level: Level, terms: Sequence[str], is_prefix: bool = False) -> list[int]:
        """Return each index in `level` at which the consecutive `terms` start. A prefix is one term."""
        if level not in self._arrays:
            return []
        if is_prefix:
            prefix, sequence = terms[0].encode(), self._get_sequence(level)
            first, end = self._locate_term(prefix), self._locate_term(prefix + b"\xff")
            return ((sequence >= first) & (sequence < end)).nonzero()[0].tolist()
        term_indexes = []
        for term in map(str.encode, terms):
            term_indexes.append(self._locate_term(term))
            if term_indexes[-1] not in self._term_indexes or self._get_term(term_indexes[-1]) != term:
                return []
        sequence = self._get_sequence(level)
        start_count = max(len(sequence) + 1 - len(terms), 0)
        is_start = sequence[:start_count] == term_indexes[0]
        for offset, term_index in enumerate(term_indexes[1:], 1):
            is_start &= sequence[offset : offset + start_count] == term_index
        return is_start.nonzero()[0].tolist()

    def count_words(self, lengths: range, metadata_field: str) -> dict[str, int]:
        """Return the frequencies of the written words with `lengths` bytes, and of the metadata's words."""
        counts: dict[str, int] = {}
        if Level.WRITTEN in self._arrays:
            frequencies = np.bincount(self._get_sequence(Level.WRITTEN), minlength=len(self._term_indexes))
            starts = np.asarray(self._term_starts, np.int64)
            sizes = np.diff(starts)
            (indexes,) = ((frequencies > 0) & (sizes >= lengths.start) & (sizes < lengths.stop)).nonzero()
            words = map(bytes.decode, map(self._get_term, indexes.tolist()))
            counts.update(zip(words, frequencies[indexes].tolist(), strict=True))
        for word in self._metadata.get(metadata_field, "").split():
            counts[word] = counts.get(word, 0) + 1
        return counts

    def _get_sequence(self, level: Level) -> NDArray[Any]:
        return np.asarray(self._arrays[level])

    def _get_term(self, index: int) -> bytes:
        return self._characters[self._term_starts[index] : self._term_starts[index + 1]]

    def _locate_term(self, term: bytes) -> int:
        """UTF-8 sorts as its code points do."""
        return bisect_left(self._term_indexes, term, key=self._get_term)
