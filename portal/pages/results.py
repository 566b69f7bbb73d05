"""The results page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ingest.administration.usage import record_query
from ingest.retrieval.searching import search_archive
from portal.api.parameters import parse_search_request
from portal.pages import facets
from portal.pages.histogram import build_histogram
from portal.pages.pagination import paginate_items
from portal.pages.playback import encode_hit_parameters
from portal.pages.search_errors import handle_search_errors
from portal.viewers import get_viewer
from search.request import MAX_RESULT_WINDOW, Filters, SearchRequest
from search.results import SearchResponse

# The factor on the confidence threshold for the link that shows less certain hits.
WIDER_CONFIDENCE_FACTOR = 0.5
DATE_FORM_PARAMETERS = ("date_from", "date_to", "page")


@require_safe
@handle_search_errors
def show_results(request: HttpRequest) -> HttpResponse:
    search_request = parse_search_request(request.GET)
    response = search_archive(search_request, get_viewer(request))
    # A search that is only paged, sorted or filtered was counted already.
    if search_request == SearchRequest(search_request.query) and not request.user.is_authenticated:
        record_query(search_request.query, response.count)
    return render(request, "pages/results.html", _build_context(request.GET, search_request, response))


def _build_context(parameters: QueryDict, request: SearchRequest, response: SearchResponse) -> dict[str, Any]:
    wider_confidence = f"{response.min_confidence * WIDER_CONFIDENCE_FACTOR:.2f}"
    can_widen = request.query.strip() and request.min_confidence is None and response.min_confidence > 0
    page_number = request.offset // request.limit + 1
    return {
        **paginate_items(range(min(response.count, MAX_RESULT_WINDOW)), request.limit, page_number),
        "query": request.query,
        "response": response,
        "has_hits": any(result.hits for result in response.results),
        "has_filters": request.filters != Filters(),
        "has_several_words": request.require_all_terms and len(request.query.split()) > 1,
        "hit_parameters": encode_hit_parameters(parameters),
        "active_filters": facets.build_active_filters(parameters),
        "facets": facets.build_facets(parameters, response.facets),
        "histogram": build_histogram(parameters, response.facets.get("year", []), request.filters),
        "sort_links": facets.build_sort_links(parameters, request.sort),
        "wider_url": facets.build_url(parameters, min_confidence=[wider_confidence]) if can_widen else "",
        "date_form_fields": [
            (name, value)
            for name, values in parameters.lists()
            for value in values
            if name not in DATE_FORM_PARAMETERS
        ],
    }
