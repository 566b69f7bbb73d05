"""Answers IIIF Content Search 2 with the archive's own search."""

import math
from functools import cache, partial
from urllib.parse import urlencode

from django.http import QueryDict

from ingest.access import Viewer
from ingest.retrieval.searching import search_archive
from portal.iiif import values
from portal.iiif.values import Document
from portal.pages.labels import format_match_type
from portal.public_urls import PublicUrls
from search.errors import QueryError
from search.request import MAX_HIT_LIMIT, MAX_RESULT_WINDOW, Filters, SearchRequest
from search.results import Hit, Result

SEARCH_CONTEXT = "http://iiif.io/api/search/2/context.json"
PARAMETER_NAMES = ("q", "motivation", "page")
RECORDINGS_PER_PAGE = 10


def search_content(
    service_url: str, parameters: QueryDict, page: int, filters: Filters, viewer: Viewer, urls: PublicUrls
) -> Document:
    """A page has the hits of RECORDINGS_PER_PAGE recordings. Raise QueryError or BackendError."""
    query, motivation = parameters.get("q", "").strip(), parameters.get("motivation", "").strip()
    if not query:
        raise QueryError("q must not be empty")
    if page * RECORDINGS_PER_PAGE > MAX_RESULT_WINDOW:
        raise QueryError(f"page must not exceed {MAX_RESULT_WINDOW // RECORDINGS_PER_PAGE}")
    results: tuple[Result, ...] = ()
    page_count = 0
    if not motivation or "supplementing" in motivation.split():
        offset = (page - 1) * RECORDINGS_PER_PAGE
        request = SearchRequest(
            query, filters, offset=offset, limit=RECORDINGS_PER_PAGE, hit_limit=MAX_HIT_LIMIT
        )
        response = search_archive(request, viewer)
        results, page_count = response.results, math.ceil(response.count / RECORDINGS_PER_PAGE)

    query_url = (
        f"{service_url}?{urlencode({'q': query} | ({'motivation': motivation} if motivation else {}))}"
    )

    def refer_to_page(number: int) -> Document:
        return {"id": f"{query_url}&page={number}", "type": "AnnotationPage"}

    page_url = refer_to_page(page)["id"]
    annotations, contexts = _build_annotations(results, page_url, urls)
    document = {
        "@context": SEARCH_CONTEXT,
        **refer_to_page(page),
        "items": annotations,
        "annotations": [{"id": f"{page_url}#contexts", "type": "AnnotationPage", "items": contexts}],
    }
    if page_count > 1:
        bounds = {"first": refer_to_page(1), "last": refer_to_page(page_count)}
        document["partOf"] = {"id": query_url, "type": "AnnotationCollection", **bounds}
    if page < page_count:
        document["next"] = refer_to_page(page + 1)
    if page > 1:
        document["prev"] = refer_to_page(page - 1)
    if ignored_names := [name for name in parameters if name not in PARAMETER_NAMES]:
        document["ignored"] = ignored_names
    return document


def _build_annotations(
    results: tuple[Result, ...], page_url: str, urls: PublicUrls
) -> tuple[list[Document], list[Document]]:
    """Return an annotation per hit, and one that quotes the words around it."""
    annotations: list[Document] = []
    contexts = []
    get_label = cache(lambda match_type: values.translate_label(partial(format_match_type, match_type)))
    for result in results:
        public_id, label = result.recording.public_id, values.build_label(result.recording.title)
        manifest = values.build_reference(urls.build_url("iiif:manifest", public_id), "Manifest", label)
        for hit in sorted(result.hits, key=lambda hit: hit.start):
            url = f"{page_url}#hit-{len(annotations) + 1}"
            fragment = values.build_fragment(urls, public_id, hit.start, hit.end)
            is_within_manifest = page_url.startswith(urls.build_url("iiif:manifest_search", public_id))
            target = (
                fragment if is_within_manifest else {"id": fragment, "type": "Canvas", "partOf": manifest}
            )
            annotation = values.build_text_annotation(url, hit.text, hit.language, target)
            annotations.append(annotation | {"label": get_label(hit.match_type)})
            contexts.append(_build_context(url, hit))
    return annotations, contexts


def _build_context(annotation_url: str, hit: Hit) -> Document:
    selector = {"type": "TextQuoteSelector", "prefix": hit.before, "exact": hit.text, "suffix": hit.after}
    return {
        "id": f"{annotation_url}-context",
        "type": "Annotation",
        "motivation": "contextualizing",
        "target": {"type": "SpecificResource", "source": annotation_url, "selector": [selector]},
    }
