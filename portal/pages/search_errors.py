"""Answers an invalid search or an unavailable index with a page that gives the cause."""

import logging
from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.pages.facets import build_active_filters
from search.errors import BackendError, QueryError

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]


def handle_search_errors(view: View) -> View:
    @wraps(view)
    def call_view(request: HttpRequest) -> HttpResponse:
        try:
            return view(request)
        except (QueryError, BackendError) as error:
            if isinstance(error, BackendError):
                logger.warning("%s", error.describe_for_operator())
            status = 400 if isinstance(error, QueryError) else 503
            context = {
                "query": request.GET.get("q", ""),
                "active_filters": build_active_filters(request.GET),
                "error": error,
                "status": status,
            }
            return render(request, "pages/search_error.html", context, status=status)

    return call_view
