"""The interface that each search engine implements."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, NamedTuple, Protocol

from search.clauses import Clause
from search.concordance import Concordance
from search.records import RecordingRecords
from search.results import FacetCount
from search.schema import FACET_FIELDS, IndexName

MAX_FACET_VALUES = 50
MAX_YEAR_COUNT = 10_000

# tantivy implements Elasticsearch's aggregation syntax.
_FACET_AGGREGATIONS = {
    name: {"terms": {"field": name, "size": MAX_YEAR_COUNT if name == "year" else MAX_FACET_VALUES}}
    for name in FACET_FIELDS
}
_SUMMARY_AGGREGATIONS = {
    "language": {"terms": {"field": "text_language", "size": MAX_FACET_VALUES}},
    "duration": {"sum": {"field": "duration"}},
}


class Matches(NamedTuple):
    total_count: int
    ids: list[int]


class IndexSummary(NamedTuple):
    language_codes: list[str]
    duration: float


class Writer(Protocol):
    def delete_recordings(self, recording_ids: Collection[int]) -> None:
        """Delete the documents that were added before this call."""

    def add_recording(self, records: RecordingRecords) -> None: ...


class Backend(ABC):
    """Every method raises search.errors.BackendError when the index is unavailable.

    A generation is a complete pair of indexes. Reads use the active one. Callers serialize writes.
    """

    @abstractmethod
    def read_version(self) -> str | None:
        """Return the version that the active generation was built with, or None when there is none."""

    @abstractmethod
    def create_generation(self, version: str) -> str:
        """Create an empty, inactive generation and return its name."""

    @abstractmethod
    def activate_generation(self, generation: str) -> None:
        """Switch reads and writes to `generation` atomically, and delete every other one."""

    @abstractmethod
    def open_writer(self, generation: str | None = None) -> AbstractContextManager[Writer]:
        """Write to `generation`, by default the active one. Changes are searchable once the block exits."""

    @abstractmethod
    def search_recordings(self, clause: Clause, limit: int, sort_field: str | None = None) -> Matches:
        """Return the first `limit` ids by descending score, or by ascending `sort_field`."""

    @abstractmethod
    def search_passages(self, clause: Clause, limit: int) -> list[int]:
        """Return the first `limit` ids by descending score."""

    @abstractmethod
    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        """Return the number of passages that hold each term. Deleted passages may be counted."""

    @abstractmethod
    def load_concordances(self, clause: Clause, limit: int) -> dict[int, Concordance]:
        """Return the concordances of at most `limit` recordings that match `clause`, by id."""

    @abstractmethod
    def complete_prefix(self, prefix: str, clause: Clause, limit: int) -> list[str]:
        """Return the vocabulary terms of the recordings that match `clause`, most frequent first."""

    @abstractmethod
    def run_aggregations(self, clause: Clause, aggregations: dict[str, Any]) -> dict[str, Any]:
        """Aggregate the recordings that match `clause`."""

    def count_facets(self, clause: Clause) -> dict[str, list[FacetCount]]:
        facets = {}
        for name, result in self.run_aggregations(clause, _FACET_AGGREGATIONS).items():
            counts = sorted(FacetCount(bucket["key"], bucket["doc_count"]) for bucket in result["buckets"])
            facets[name] = counts if name == "year" else sorted(counts, key=lambda count: -count[1])
        return {name: facets[name] for name in FACET_FIELDS}

    def summarize_recordings(self, clause: Clause) -> IndexSummary:
        result = self.run_aggregations(clause, _SUMMARY_AGGREGATIONS)
        language_codes = [bucket["key"] for bucket in result["language"]["buckets"]]
        return IndexSummary(language_codes, result["duration"]["value"] or 0.0)


def iterate_records(records: RecordingRecords) -> Iterable[tuple[IndexName, dict[str, Any]]]:
    for passage in records.passages:
        yield IndexName.PASSAGES, passage
    yield IndexName.RECORDINGS, records.recording
    if records.catalog_copy:
        yield IndexName.RECORDINGS, records.catalog_copy
