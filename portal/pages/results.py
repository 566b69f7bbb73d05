"""The results page."""

import logging
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from ingest.access import VISITOR
from ingest.searching import search_archive
from portal.api.parameters import parse_search_request
from portal.pages import facets
from portal.pages.playback import encode_hit_parameters
from search.errors import BackendError, QueryError
from search.request import MAX_RESULT_WINDOW, SearchRequest
from search.results import SearchResponse

logger = logging.getLogger(__name__)

# The factor on the confidence threshold for the link that shows less certain hits.
WIDER_CONFIDENCE_FACTOR = 0.5
DATE_FORM_PARAMETERS = ("date_from", "date_to", "page")


@require_safe
def show_results(request: HttpRequest) -> HttpResponse:
    context = {"query": request.GET.get("q", ""), "active_filters": facets.build_active_filters(request.GET)}
    try:
        search_request = parse_search_request(request.GET)
        response = search_archive(search_request, VISITOR)
    except (QueryError, BackendError) as error:
        if isinstance(error, BackendError):
            logger.warning("%s", error.describe_for_operator())
        status = 400 if isinstance(error, QueryError) else 503
        return render(
            request, "pages/search_error.html", context | {"error": error, "status": status}, status=status
        )
    return render(
        request, "pages/results.html", context | _build_context(request.GET, search_request, response)
    )


def _build_context(parameters: QueryDict, request: SearchRequest, response: SearchResponse) -> dict[str, Any]:
    paginator = Paginator(range(min(response.count, MAX_RESULT_WINDOW)), max(request.limit, 1))
    page = paginator.get_page(request.offset // paginator.per_page + 1)
    wider_confidence = f"{response.min_confidence * WIDER_CONFIDENCE_FACTOR:.2f}"
    can_widen = request.query.strip() and request.min_confidence is None and response.min_confidence > 0
    return {
        "response": response,
        "hit_parameters": encode_hit_parameters(parameters),
        "page": page,
        "page_numbers": list(paginator.get_elided_page_range(page.number, on_each_side=1, on_ends=1)),
        "facets": facets.build_facets(parameters, response.facets),
        "date_links": facets.build_date_links(parameters, response.facets.get("year", [])),
        "sort_links": facets.build_sort_links(parameters, request.sort),
        "wider_url": facets.build_url(parameters, min_confidence=[wider_confidence]) if can_widen else "",
        "date_form_fields": [
            (name, value)
            for name, values in parameters.lists()
            for value in values
            if name not in DATE_FORM_PARAMETERS
        ],
    }
