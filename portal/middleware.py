"""Response policies that apply to every route."""

from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin

# A MediaSource has a blob: URL.
EMBEDDABLE_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "media-src 'self' blob:; connect-src 'self'; form-action 'self'; base-uri 'none'"
)
CONTENT_SECURITY_POLICY = f"{EMBEDDABLE_POLICY}; frame-ancestors 'none'"


class ResponsePolicyMiddleware(MiddlewareMixin):
    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # No shared cache may keep a response, and browsers revalidate, so unpublishing takes effect at once.
        response.setdefault("Cache-Control", "private, no-cache")
        return response


class TextCompressionMiddleware(GZipMiddleware):
    """Leaves audio alone: compression would invalidate its byte ranges.

    It also skips streams: Django makes each chunk a gzip member, and many clients read only the first.
    """

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        is_binary = response.get("Content-Type", "").startswith(
            ("audio/", "font/", "image/png", "image/webp")
        )
        if is_binary or response.streaming:
            return response
        return super().process_response(request, response)
