"""The limit on how much text one client may have segmented."""

from django.http import HttpRequest

from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address

LARGE_TEXT_LIMIT = RateLimit("segmentation", max_count=120, period=60)
# A shorter text costs about as much as rendering any page.
LARGE_TEXT_LENGTH = 2000


def consume_segmentation_limit(request: HttpRequest, text: str) -> int:
    """Return 0 if the client may have `text` segmented now, or else the seconds for Retry-After."""
    if len(text) < LARGE_TEXT_LENGTH:
        return 0
    return consume_rate_limit(LARGE_TEXT_LIMIT, get_client_address(request))
