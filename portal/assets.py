"""Serves the files in static/ from memory, under a URL that changes with their content."""

import hashlib
from functools import cache

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

# Not the mimetypes module: on Windows it reads the registry, which often maps .js to text/plain.
CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
IMMUTABLE_CACHE_CONTROL = "public, max-age=31536000, immutable"


def get_asset_url(name: str) -> str:
    # The version is a directory, so that relative imports and url() references inherit it.
    return reverse("asset", args=[_compute_version(), name])


@require_safe
def serve_asset(request: HttpRequest, version: str, name: str) -> HttpResponse:
    if name not in _load_assets():
        raise Http404
    content, content_type = _load_assets()[name]
    cache_control = IMMUTABLE_CACHE_CONTROL if version == _compute_version() else "no-cache"
    return HttpResponse(content, content_type, headers={"Cache-Control": cache_control})


@cache
def _load_assets() -> dict[str, tuple[bytes, str]]:
    return {
        path.relative_to(settings.STATIC_DIRECTORY).as_posix(): (
            path.read_bytes(),
            CONTENT_TYPES[path.suffix],
        )
        for path in sorted(settings.STATIC_DIRECTORY.rglob("*"))
        if path.suffix in CONTENT_TYPES
    }


@cache
def _compute_version() -> str:
    return hashlib.sha256(b"".join(content for content, _ in _load_assets().values())).hexdigest()[:10]
