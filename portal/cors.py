"""Lets scripts of any origin read what an anonymous visitor may read."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase

READ_METHODS = ("GET", "HEAD")
# A browser withholds a response with the wildcard origin from a request that carries cookies.
READ_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Expose-Headers": "Content-Disposition, Content-Range, ETag, Retry-After",
}
# Authorization is not allowed, so a browser sends no token across origins.
PREFLIGHT_HEADERS = {
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": ", ".join(READ_METHODS),
    "Access-Control-Allow-Headers": (
        "Accept, Cache-Control, Content-Type, If-None-Match, If-Range, Pragma, Range"
    ),
    "Access-Control-Max-Age": "86400",
}

View = Callable[..., HttpResponseBase]


def allow_anonymous_reads(view: View) -> View:
    """Apply it outside `require_safe`, which would refuse the preflight request."""

    @wraps(view)
    def add_cors_headers(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers:
            is_read = request.headers["Access-Control-Request-Method"] in READ_METHODS
            return HttpResponse(status=204, headers=PREFLIGHT_HEADERS if is_read else None)
        response = view(request, *args, **kwargs)
        if request.method in READ_METHODS and "Authorization" not in request.headers:
            for name, value in READ_HEADERS.items():
                response[name] = value
        return response

    return add_cors_headers
