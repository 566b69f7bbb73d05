"""Mean average precision on the Somali retrieval corpus, beside plain BM25.

Usage: python -m benchmarks.search.ranking DATA_DIRECTORY
"""

import argparse
import csv
import json
import tempfile
from pathlib import Path

import numpy as np
import tantivy
from django.db import transaction

from asr.transcript import Segment
from benchmarks.search.generate import use_archive
from search.request import MAX_LIMIT, SearchRequest


def compute_average_precision(ranking: list[str], relevant: set[str]) -> float:
    ranks = [rank for rank, name in enumerate(ranking, 1) if name in relevant]
    return sum(count / rank for count, rank in enumerate(ranks, 1)) / len(relevant)


def rank_with_bm25(texts: dict[str, str], queries: list[str]) -> list[list[str]]:
    """Rank by tantivy's BM25 over lower-cased words, any of which may match."""
    builder = tantivy.SchemaBuilder()
    builder.add_text_field("name", stored=True)
    builder.add_text_field("text")
    index = tantivy.Index(builder.build())
    with index.writer(num_threads=1) as writer:
        for name, text in texts.items():
            writer.add_document(tantivy.Document(name=name, text=text))
    index.reload()
    searcher = index.searcher()
    results = [searcher.search(index.parse_query(query, ["text"]), MAX_LIMIT) for query in queries]
    return [[searcher.doc(address)["name"][0] for _, address in result.hits] for result in results]


def store_texts(texts: dict[str, str]) -> None:
    from ingest.models import Recording
    from ingest.retrieval.indexing import drain_outbox
    from ingest.transcripts.passages import append_passages

    with transaction.atomic():
        for name, text in texts.items():
            recording = Recording.objects.create(public_id=name, language="so")
            append_passages(recording, [Segment(0, 1, line, "so") for line in text.splitlines()])
    drain_outbox()


def rank_with_raadi(queries: list[str], *, require_all_terms: bool) -> list[list[str]]:
    from ingest.access import OPERATOR
    from ingest.retrieval.searching import search_archive

    options = {"limit": MAX_LIMIT, "hit_limit": 1, "require_all_terms": require_all_terms}
    responses = [search_archive(SearchRequest(query, **options), OPERATOR) for query in queries]
    return [[result.recording.public_id for result in response.results] for response in responses]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    arguments = parser.parse_args()
    directory = arguments.data_directory / "somali" / "retrieval"
    with (directory / "documents.jsonl").open(encoding="utf-8") as lines:
        texts = {document["id"]: document["text"] for document in map(json.loads, lines)}
    with (directory / "queries.tsv").open(encoding="utf-8", newline="") as lines:
        judgments = {
            row["query"]: set(row["relevant"].split()) for row in csv.DictReader(lines, delimiter="\t")
        }
    queries = list(judgments)
    with tempfile.TemporaryDirectory() as archive_directory:
        use_archive(Path(archive_directory))
        store_texts(texts)
        systems = {
            "BM25, any word": rank_with_bm25(texts, queries),
            "Raadi, operator=or": rank_with_raadi(queries, require_all_terms=False),
            "Raadi, operator=and": rank_with_raadi(queries, require_all_terms=True),
        }
    for name, rankings in systems.items():
        values = list(map(compute_average_precision, rankings, judgments.values()))
        print(
            f"{name:20} MAP {np.mean(values):.3f}   per query: {' '.join(f'{value:.2f}' for value in values)}"
        )


if __name__ == "__main__":
    main()
