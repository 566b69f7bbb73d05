"""The search and autocomplete endpoints."""

import logging

from rest_framework import status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ingest.searching import complete_query, search_archive
from portal.api.parameters import parse_search_request
from portal.viewers import get_viewer
from search.errors import BackendError, QueryError
from search.results import serialize_response

RETRY_AFTER_SECONDS = 30

logger = logging.getLogger(__name__)


class SearchErrorView(APIView):
    """Answers a search error with its message, in the form of Django REST framework's own errors."""

    def perform_authentication(self, request: Request) -> None:
        """Django REST framework would replace the session's user, which `get_viewer` reads."""

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, QueryError):
            return Response({"detail": str(exc)}, status.HTTP_400_BAD_REQUEST)
        if isinstance(exc, BackendError):
            logger.warning("%s %s", exc, exc.detail)
            headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
            return Response({"detail": str(exc)}, status.HTTP_503_SERVICE_UNAVAILABLE, headers=headers)
        return super().handle_exception(exc)


class SearchView(SearchErrorView):
    def get(self, request: Request) -> Response:
        response = search_archive(parse_search_request(request.query_params), get_viewer(request._request))
        return Response(serialize_response(response))


class SuggestView(SearchErrorView):
    def get(self, request: Request) -> Response:
        suggestions = complete_query(request.query_params.get("q", ""), get_viewer(request._request))
        return Response({"suggestions": suggestions})
