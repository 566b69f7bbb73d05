"""Analyzes a recording's passages into term sequences, with the passage, time and confidence of each word."""

from collections.abc import Iterable, Mapping
from itertools import chain, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from languages import Token, get_language
from search.analysis import PLACEHOLDER, analyze_text
from search.concordance import TIME_UNITS_PER_SECOND, Layout
from search.documents import SPEECH_TIER, PassageText
from search.parser import MAX_SLOP
from search.schema import Level

_MILLISECONDS_PER_TIME_UNIT = 1000 // TIME_UNITS_PER_SECOND


class AnalyzedContent(NamedTuple):
    terms: dict[Level, list[str]]
    layout: Layout
    passage_words: list[list[str]]  # The normalized words of each passage.


def analyze_passages(passages: Mapping[int, PassageText]) -> AnalyzedContent:
    """`passages` is not empty, and is ordered as in RecordingDocument."""
    builder, previous_tier = _ContentBuilder(), None
    # Consecutive passages are analyzed as one text, which takes half the time.
    for (tier, language_code, _), items in groupby(passages.items(), _identify_run):
        if previous_tier and tier != SPEECH_TIER:
            # No phrase may run across tiers, even with the largest slop, or from one chapter into the next.
            builder.add_gap(1 if tier == previous_tier == "chapter" else MAX_SLOP + 1)
        builder.add_run([passage for _, passage in items], language_code)
        previous_tier = tier
    columns = {
        name: np.concatenate(arrays or [np.zeros(0, np.int64)]) for name, arrays in builder.columns.items()
    }
    return AnalyzedContent(builder.terms, Layout(list(passages), **columns), builder.passage_words)


def _identify_run(item: tuple[int, PassageText]) -> tuple[str, str, int | None]:
    passage_id, passage = item
    return passage.tier, passage.language, passage_id if passage.tier == "chapter" else None


class _ContentBuilder:
    def __init__(self) -> None:
        self.terms: dict[Level, list[str]] = {level: [] for level in Level}
        self.passage_words: list[list[str]] = []
        self.columns: dict[str, list[NDArray[np.int64]]] = {name: [] for name in Layout._fields[1:]}

    def add_gap(self, length: int) -> None:
        zeros = np.zeros(length, np.int64)
        self._add_columns(confidences=zeros, first_sources=zeros, extents=zeros)
        for sequence in self.terms.values():
            sequence += [PLACEHOLDER] * length

    def add_run(self, passages: list[PassageText], language_code: str) -> None:
        texts = [passage.text for passage in passages]
        analysis = analyze_text("\n".join(texts), get_language(language_code))
        token_starts, token_ends = _list_offsets(analysis.written_tokens)
        normalized_starts, normalized_ends = _list_offsets(analysis.normalized_tokens)
        text_starts = np.cumsum([0, *[len(text) + 1 for text in texts]])
        word_ends = (_join_columns(map(len, passage.words) for passage in passages) + 1).cumsum()
        word_indexes = np.searchsorted(word_ends, token_starts, "right")
        # A symbol such as % is spoken but is no written token, so positions are clamped to the run.
        first_sources = np.searchsorted(token_ends[:-1], normalized_starts, "right")
        last_sources = np.searchsorted(token_starts, normalized_ends) - 1
        offset = len(self.terms[Level.WRITTEN])
        confidences = _join_columns(passage.confidences for passage in passages)
        self._add_columns(
            passage_starts=offset + np.searchsorted(token_starts, text_starts[:-1]),
            confidences=(confidences[word_indexes] // 10).clip(0, 100),
            first_sources=offset + first_sources,
            extents=np.maximum(last_sources - first_sources, 0),
        )
        if passages[0].tier == SPEECH_TIER:
            starts = _join_columns(passage.starts for passage in passages)
            middles = (starts + _join_columns(passage.ends for passage in passages))[word_indexes] // 2
            self._add_columns(
                passage_times=_convert_times(np.array([passage.starts[0] for passage in passages])),
                times=_convert_times(middles),
            )
        words, bounds = analysis.terms[Level.NORMALIZED], np.searchsorted(normalized_starts, text_starts)
        self.passage_words += [words[start:end] for start, end in pairwise(bounds.tolist())]
        for level, sequence in analysis.terms.items():
            self.terms[level] += sequence

    def _add_columns(self, **columns: NDArray[np.int64]) -> None:
        for name, values in columns.items():
            self.columns[name].append(values)


def _list_offsets(tokens: list[Token]) -> list[NDArray[np.int64]]:
    return [np.fromiter(map(itemgetter(index), tokens), np.int64, len(tokens)) for index in (1, 2)]


def _join_columns(columns: Iterable[Iterable[int]]) -> NDArray[np.int64]:
    return np.fromiter(chain.from_iterable(columns), np.int64)


def _convert_times(milliseconds: NDArray[np.int64]) -> NDArray[np.int64]:
    return (milliseconds.clip(0) + _MILLISECONDS_PER_TIME_UNIT // 2) // _MILLISECONDS_PER_TIME_UNIT
