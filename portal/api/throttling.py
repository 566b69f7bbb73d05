"""The rate limits of the API."""

from django.http import HttpRequest

from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address

# Forty students behind one address can each send a request every second.
REQUEST_LIMIT = RateLimit("api", max_count=3000, period=60)
EXPORT_LIMIT = RateLimit("api_export", max_count=120, period=600)
LOOPBACK_ADDRESSES = ("127.0.0.1", "::1")


def consume_request_limit(request: HttpRequest, limit: RateLimit | None = None) -> int:
    """Return 0 if the request is allowed, or else the seconds for Retry-After. The default is REQUEST_LIMIT.

    A staff account has its own count. The server's own machine has none, unless it acts as a proxy.
    """
    if request.META.get("REMOTE_ADDR") in LOOPBACK_ADDRESSES and "HTTP_X_FORWARDED_FOR" not in request.META:
        return 0
    key = f"account {request.user.pk}" if request.user.is_authenticated else get_client_address(request)
    return consume_rate_limit(limit or REQUEST_LIMIT, key)
