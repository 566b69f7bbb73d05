"""The embedded backend: tantivy indexes in a directory per generation."""

import shutil
import threading
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, cast

import tantivy

from search.backends.base import Backend, Matches, Writer, iterate_records
from search.backends.embedded_schema import build_schema, compile_clause, register_tokenizers
from search.clauses import Clause
from search.concordance import Concordance
from search.errors import BackendError, MissingIndexError
from search.records import RecordingRecords
from search.schema import IndexName

POINTER_NAME = "active.txt"
VERSION_NAME = "version.txt"
# An upper bound that only a bulk load reaches. Larger heaps give fewer segments and so faster queries.
WRITER_HEAP_SIZES = {IndexName.RECORDINGS: 200_000_000, IndexName.PASSAGES: 600_000_000}


@contextmanager
def translate_errors() -> Iterator[None]:
    """tantivy raises ValueError for I/O errors and corruption too."""
    try:
        yield
    except (ValueError, OSError) as error:
        message = "The search index cannot be read or written. `raadi reindex` rebuilds it."
        raise BackendError(message, detail=str(error)) from error


class _Reader(NamedTuple):
    pointer_version: tuple[int, ...]
    metadata_path: Path  # Every commit and merge replaces this file.
    version: tuple[int, ...]
    tantivy_index: tantivy.Index


class EmbeddedBackend(Backend):
    def __init__(self, directory: Path) -> None:
        self._directory, self._pointer_path = directory, directory / POINTER_NAME
        self._readers: dict[IndexName, _Reader] = {}
        self._lock = threading.Lock()

    @translate_errors()
    def read_version(self) -> str | None:
        try:
            return (self._get_active_directory() / VERSION_NAME).read_text("utf-8")
        except (MissingIndexError, FileNotFoundError):
            return None

    @translate_errors()
    def create_generation(self, version: str) -> str:
        generation = uuid.uuid4().hex
        for name in IndexName:
            (self._directory / generation / name).mkdir(parents=True)
            tantivy.Index(build_schema(name), str(self._directory / generation / name))
        (self._directory / generation / VERSION_NAME).write_text(version, "utf-8")
        return generation

    @translate_errors()
    def activate_generation(self, generation: str) -> None:
        temporary_path = self._directory / generation / POINTER_NAME
        temporary_path.write_text(generation, "utf-8")
        temporary_path.replace(self._pointer_path)
        for version_path in self._directory.glob(f"*/{VERSION_NAME}"):
            if version_path.parent.name != generation:
                # Windows refuses to delete files that a reader has mapped; the next rebuild retries.
                shutil.rmtree(version_path.parent, ignore_errors=True)

    @contextmanager
    def open_writer(self, generation: str | None = None) -> Iterator[Writer]:
        with translate_errors():
            writer = _EmbeddedWriter(
                self._directory / generation if generation else self._get_active_directory()
            )
        with ExitStack() as stack:
            stack.callback(writer.release_locks)
            yield writer
            writer.commit_changes()

    @translate_errors()
    def search_recordings(self, clause: Clause, limit: int, sort_field: str | None = None) -> Matches:
        searcher, query = self._prepare_search(IndexName.RECORDINGS, clause)
        order = tantivy.Order.Asc if sort_field else tantivy.Order.Desc
        result = searcher.search(query, limit, order_by_field=sort_field, order=order)
        return Matches(result.count, _read_ids(searcher, result))  # type: ignore[attr-defined]

    @translate_errors()
    def search_passages(self, clause: Clause, limit: int) -> list[int]:
        searcher, query = self._prepare_search(IndexName.PASSAGES, clause)
        return _read_ids(searcher, searcher.search(query, limit, count=False))

    @translate_errors()
    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        searcher = self._open_searcher(IndexName.PASSAGES)
        return [searcher.doc_freq(field, term) for term in terms]

    @translate_errors()
    def load_concordances(self, clause: Clause, limit: int) -> dict[int, Concordance]:
        searcher, query = self._prepare_search(IndexName.RECORDINGS, clause)
        result = searcher.search(query, limit, count=False)
        return {
            recording_id: Concordance(cast(bytes, searcher.doc(address).get_first("concordance")))
            for recording_id, (_, address) in zip(_read_ids(searcher, result), result.hits, strict=True)
        }

    @translate_errors()
    def complete_prefix(self, prefix: str, clause: Clause, limit: int) -> list[str]:
        searcher, query = self._prepare_search(IndexName.RECORDINGS, clause)
        return [
            term for term, count in searcher.terms_with_prefix("vocabulary", prefix, query, limit) if count
        ]

    @translate_errors()
    def run_aggregations(self, clause: Clause, aggregations: dict[str, Any]) -> dict[str, Any]:
        searcher, query = self._prepare_search(IndexName.RECORDINGS, clause)
        return searcher.aggregate(query, aggregations)

    def _prepare_search(self, name: IndexName, clause: Clause) -> tuple[tantivy.Searcher, tantivy.Query]:
        return self._open_searcher(name), compile_clause(clause, build_schema(name))

    def _open_searcher(self, name: IndexName) -> tantivy.Searcher:
        """Return a searcher that sees the latest commit of any process."""
        with self._lock:
            try:
                return self._refresh_reader(name).tantivy_index.searcher()
            except FileNotFoundError:
                # Another process may have replaced the generation since the pointer was read.
                self._readers.pop(name, None)
                return self._refresh_reader(name).tantivy_index.searcher()

    def _refresh_reader(self, name: IndexName) -> _Reader:
        """In the usual case, two stat calls show that the open reader is current."""
        reader = self._readers.get(name)
        if reader is None or reader.pointer_version != _identify_version(self._pointer_path):
            self._get_active_directory()  # Raises MissingIndexError.
            pointer_version = _identify_version(self._pointer_path)
            metadata_path = self._get_active_directory() / name / "meta.json"
            version = _identify_version(metadata_path)
            reader = _Reader(pointer_version, metadata_path, version, _open_index(metadata_path.parent))
        elif reader.version != (version := _identify_version(reader.metadata_path)):
            reader.tantivy_index.reload()
            reader = reader._replace(version=version)
        self._readers[name] = reader
        return reader

    def _get_active_directory(self) -> Path:
        try:
            return self._directory / uuid.UUID(self._pointer_path.read_text("utf-8")).hex
        except FileNotFoundError:
            raise MissingIndexError from None


class _EmbeddedWriter:
    def __init__(self, directory: Path) -> None:
        # Passages commit first: a crash between the two commits leaves the outbox entries in place.
        self._writers = {
            name: _open_index(directory / name).writer(WRITER_HEAP_SIZES[name], num_threads=1)
            for name in (IndexName.PASSAGES, IndexName.RECORDINGS)
        }

    @translate_errors()
    def delete_recordings(self, recording_ids: Collection[int]) -> None:
        for writer in self._writers.values():
            for recording_id in recording_ids:
                writer.delete_documents_by_term("recording_id", recording_id)

    @translate_errors()
    def add_recording(self, records: RecordingRecords) -> None:
        for name, record in iterate_records(records):
            self._writers[name].add_document(tantivy.Document.from_dict(record, build_schema(name)))

    @translate_errors()
    def commit_changes(self) -> None:
        for writer in self._writers.values():
            writer.commit()

    @translate_errors()
    def release_locks(self) -> None:
        """Release tantivy's lock files. Uncommitted changes are discarded."""
        for writer in self._writers.values():
            writer.wait_merging_threads()


def _identify_version(path: Path) -> tuple[int, ...]:
    """On Windows, opening the file to compare its content could make its replacement fail."""
    status = path.stat()
    return status.st_ino, status.st_mtime_ns, status.st_size


def _open_index(path: Path) -> tantivy.Index:
    index = tantivy.Index.open(str(path))
    index.config_reader("Manual")
    register_tokenizers(index)
    return index


def _read_ids(searcher: tantivy.Searcher, result: tantivy.SearchResult) -> list[Any]:
    return searcher.fast_field_values("id", [address for _, address in result.hits])
