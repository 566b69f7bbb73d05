"""Answers an invalid search or an unavailable index with a page that gives the cause."""

import logging
from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.formats import number_format
from django.utils.translation import gettext as _

from portal.api.parameters import ParameterError
from portal.pages.facets import build_active_filters
from search.errors import (
    BackendError,
    MissingIndexError,
    QueryError,
    QueryLengthError,
    SearchError,
    TermCountError,
)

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
                "error": describe_search_error(error),
                "status": status,
            }
            return render(request, "pages/search_error.html", context, status=status)

    return call_view


def describe_search_error(error: SearchError) -> str:
    """Return the message in the active language. The `search` package does not depend on Django's gettext."""
    match error:
        case QueryLengthError():
            return _("The query has %(count)s characters; the limit is %(limit)s.") % {
                "count": number_format(error.character_count, force_grouping=True),
                "limit": number_format(error.limit, force_grouping=True),
            }
        case TermCountError():
            values = {"count": error.term_count, "limit": error.limit}
            return _("The query has %(count)s terms; the limit is %(limit)s.") % values
        case ParameterError():
            return " ".join(_describe_parameter_error(name, cause) for name, cause in error.details.items())
        case MissingIndexError():
            return _("The search index has not been built yet. `raadi reindex` builds it.")
    return str(error)


def _describe_parameter_error(name: str, cause: str) -> str:
    if name in ("date_from", "date_to"):
        return _("Invalid %(name)s: enter a date such as 1978, 1978-03 or 1978-03-24.") % {"name": name}
    return _("Invalid %(name)s: %(cause)s") % {"name": name, "cause": cause}
