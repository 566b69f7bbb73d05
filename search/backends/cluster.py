"""The cluster backend: Elasticsearch or OpenSearch indexes behind an alias each."""

import base64
import json
import re
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from search.backends.base import Backend, Matches, Writer, iterate_records
from search.backends.cluster_client import REJECTED_MESSAGE, WRITE_TIMEOUT, ClusterClient
from search.backends.cluster_schema import build_index_definition, compile_clause
from search.clauses import All, Clause, Prefix, TermSet
from search.concordance import Concordance
from search.errors import BackendError, MissingIndexError
from search.records import RecordingRecords
from search.schema import IndexName

BULK_BYTE_COUNT = 5_000_000


class ClusterBackend(Backend):
    def __init__(self, client: ClusterClient, index_prefix: str) -> None:
        if not re.fullmatch("[a-z0-9][a-z0-9_-]*", index_prefix):
            raise BackendError("RAADI_SEARCH_INDEX_PREFIX may hold only lower-case letters, digits, _ and -.")
        self._client = client
        self._aliases = {name: f"{index_prefix}-{name}" for name in IndexName}

    def read_version(self) -> str | None:
        try:
            path = f"/{self._aliases[IndexName.RECORDINGS]}/_mapping"
            mappings = self._client.send_request("GET", path, filter_path="*.mappings._meta")
        except MissingIndexError:
            return None
        return next((index["mappings"]["_meta"].get("version") for index in mappings.values()), None)

    def create_generation(self, version: str) -> str:
        generation = uuid.uuid4().hex
        for name, alias in self._aliases.items():
            definition = build_index_definition(name, version)
            self._client.send_request("PUT", f"/{alias}-{generation}", definition, timeout=WRITE_TIMEOUT)
        return generation

    def activate_generation(self, generation: str) -> None:
        actions: list[dict[str, Any]] = []
        for alias in self._aliases.values():
            actions.append({"add": {"index": f"{alias}-{generation}", "alias": alias}})
            actions += [
                {"remove_index": {"index": index}}
                for index in self._client.send_request("GET", f"/{alias}-*/_alias")
                if re.fullmatch(f"{alias}-[0-9a-f]{{32}}", index) and not index.endswith(generation)
            ]
        self._client.send_request("POST", "/_aliases", {"actions": actions}, timeout=WRITE_TIMEOUT)

    @contextmanager
    def open_writer(self, generation: str | None = None) -> Iterator[Writer]:
        suffix = f"-{generation}" if generation else ""
        targets = {name: alias + suffix for name, alias in self._aliases.items()}
        writer = _ClusterWriter(self._client, targets, is_alias=generation is None)
        yield writer
        writer.commit_changes()

    def search_recordings(self, clause: Clause, limit: int, sort_field: str | None = None) -> Matches:
        sort = [{sort_field: "asc"}] if sort_field else [{"_score": "desc"}, {"id": "asc"}]
        hits = self._search_index(
            IndexName.RECORDINGS, clause, size=limit, sort=sort, track_total_hits=True, **_IDS_ONLY
        )
        return Matches(hits["hits"]["total"]["value"], _read_ids(hits))

    def search_passages(self, clause: Clause, limit: int) -> list[int]:
        return _read_ids(
            self._search_index(IndexName.PASSAGES, clause, size=limit, track_total_hits=False, **_IDS_ONLY)
        )

    def count_terms(self, field: str, terms: Sequence[str]) -> list[int]:
        # The statistics of an artificial document's terms are those of the index.
        body = {"doc": {field: " ".join(terms)}, "per_field_analyzer": {field: "whitespace"}}
        options: dict[str, Any] = {
            "term_statistics": "true",
            "field_statistics": "false",
            "positions": "false",
            "offsets": "false",
        }
        path = f"/{self._aliases[IndexName.PASSAGES]}/_termvectors"
        response = self._client.send_request("POST", path, body, fields=field, **options)
        statistics = response.get("term_vectors", {}).get(field, {}).get("terms", {})
        return [statistics.get(term, {}).get("doc_freq", 0) for term in terms]

    def load_concordances(self, clause: Clause, limit: int) -> dict[int, Concordance]:
        response = self._search_index(IndexName.RECORDINGS, clause, size=limit, _source=["id", "concordance"])
        sources = [hit["_source"] for hit in response["hits"]["hits"]]
        return {source["id"]: Concordance(base64.b64decode(source["concordance"])) for source in sources}

    def complete_prefix(self, prefix: str, clause: Clause, limit: int) -> list[str]:
        # A prefix is one token, so it has no character that Lucene's regular expressions reserve.
        aggregation = {"terms": {"field": "vocabulary", "include": f"{prefix}.*", "size": limit}}
        result = self.run_aggregations(
            All(filters=(clause, Prefix("vocabulary", prefix))), {"terms": aggregation}
        )
        return [bucket["key"] for bucket in result["terms"]["buckets"]]

    def run_aggregations(self, clause: Clause, aggregations: dict[str, Any]) -> dict[str, Any]:
        options = {"size": 0, "aggregations": aggregations, "track_total_hits": False}
        return self._search_index(IndexName.RECORDINGS, clause, **options)["aggregations"]

    def _search_index(self, name: IndexName, clause: Clause, **options: Any) -> dict[str, Any]:
        body = {"query": compile_clause(clause), **options}
        path = f"/{self._aliases[name]}/_search"
        return self._client.send_request("POST", path, body, allow_partial_search_results="false")


# Doc values are read without decompressing the stored documents.
_IDS_ONLY = {"stored_fields": "_none_", "docvalue_fields": ["id"]}


def _read_ids(response: dict[str, Any]) -> list[int]:
    return [hit["fields"]["id"][0] for hit in response["hits"]["hits"]]


class _ClusterWriter:
    def __init__(self, client: ClusterClient, targets: dict[IndexName, str], *, is_alias: bool) -> None:
        self._client, self._targets, self._is_alias = client, targets, is_alias
        self._buffer = bytearray()
        self._deleted_ids: set[int] = set()
        self._write_id = uuid.uuid4().hex  # Tells the documents of this writer from those that they replace.

    def delete_recordings(self, recording_ids: Collection[int]) -> None:
        """Deferred to the commit, so that a recording that is added again never drops out of the results."""
        self._deleted_ids.update(recording_ids)

    def add_recording(self, records: RecordingRecords) -> None:
        for name, record in iterate_records(records):
            document_id = f"{record['id']}{'-catalog' if record is records.catalog_copy else ''}"
            action = {"index": {"_index": self._targets[name], "_id": document_id}}
            for line in (action, {**record, "write_id": self._write_id}):
                self._buffer += json.dumps(line, default=_encode_bytes).encode("ascii") + b"\n"
            if len(self._buffer) >= BULK_BYTE_COUNT:
                self._flush_buffer()

    def commit_changes(self) -> None:
        self._flush_buffer()
        targets = ",".join(self._targets.values())
        self._client.send_request("POST", f"/{targets}/_refresh", timeout=WRITE_TIMEOUT)
        if self._deleted_ids:
            clause = All(
                filters=(TermSet("recording_id", tuple(self._deleted_ids)),),
                excluded=(TermSet("write_id", (self._write_id,)),),
            )
            body = {"query": compile_clause(clause)}
            response = self._client.send_request(
                "POST", f"/{targets}/_delete_by_query", body, timeout=WRITE_TIMEOUT, refresh="true"
            )
            if response["failures"] or response["timed_out"]:
                raise BackendError(REJECTED_MESSAGE, f"_delete_by_query failed: {response['failures'][:1]}")

    def _flush_buffer(self) -> None:
        if not self._buffer:
            return
        # Without require_alias, a write to a deleted alias would create an index with guessed mappings.
        options = {"require_alias": str(self._is_alias).lower(), "filter_path": "errors,items.*.error"}
        response = self._client.send_request(
            "POST", "/_bulk", bytes(self._buffer), timeout=WRITE_TIMEOUT, **options
        )
        self._buffer.clear()
        # _bulk answers 200 even when items failed.
        if response["errors"]:
            raise BackendError(REJECTED_MESSAGE, f"_bulk failed: {response['items'][0]}")


def _encode_bytes(value: bytes) -> str:
    return base64.b64encode(value).decode("ascii")
