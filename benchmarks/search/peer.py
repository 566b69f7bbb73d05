"""The usual design, for comparison: OpenSearch's standard analyzer and highlighter over whole transcripts."""

import json
from itertools import islice

import httpx

from search.request import DEFAULT_HIT_LIMIT, DEFAULT_LIMIT

FACET_FIELDS = ("collection", "year", "subject")


def index_transcripts(client: httpx.Client) -> None:
    from ingest.description.terms import list_term_names
    from ingest.models import Recording, TermKind

    properties = {
        "text": {"type": "text"},
        **{name: {"type": "keyword"} for name in ("access", *FACET_FIELDS)},
    }
    definition = {"settings": {"number_of_replicas": 0}, "mappings": {"properties": properties}}
    client.put("/transcripts", json=definition).raise_for_status()
    recordings = Recording.objects.select_related("collection").iterator()
    while batch := list(islice(recordings, 100)):
        documents = [
            {
                "title": recording.title,
                "text": ". ".join(recording.passages.order_by("start").values_list("text", flat=True)),
                "access": recording.access,
                "collection": recording.collection.name,
                "year": recording.date,
                "subject": list_term_names(recording, TermKind.SUBJECT),
            }
            for recording in batch
        ]
        body = "".join(f'{{"index": {{}}}}\n{json.dumps(document)}\n' for document in documents)
        response = client.post(
            "/transcripts/_bulk", content=body, headers={"content-type": "application/x-ndjson"}
        )
        if response.raise_for_status().json()["errors"]:
            raise RuntimeError("_bulk rejected a transcript")
    client.post("/transcripts/_forcemerge?max_num_segments=1").raise_for_status()
    client.post("/transcripts/_refresh").raise_for_status()


def search_transcripts(client: httpx.Client, parameters: dict[str, str]) -> dict:
    """Ask for what Raadi returns: a page of recordings, as many excerpts, a total count and facets."""
    filters = [{"term": {"access": "public"}}]
    if "collection" in parameters:
        filters.append({"term": {"collection": parameters["collection"]}})
    text_query = {"query": parameters["q"], "fields": ["text", "title"], "default_operator": "and"}
    body = {
        "query": {"bool": {"must": {"query_string": text_query}, "filter": filters}},
        "size": DEFAULT_LIMIT,
        "track_total_hits": True,
        "_source": ["title"],
        "sort": [{"year": "desc"}] if "sort" in parameters else ["_score"],
        "highlight": {"fields": {"text": {"number_of_fragments": DEFAULT_HIT_LIMIT}}},
        "aggregations": {name: {"terms": {"field": name, "size": 50}} for name in FACET_FIELDS},
    }
    return client.post("/transcripts/_search", json=body).raise_for_status().json()
