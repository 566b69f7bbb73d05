"""robots.txt and the sitemap. They describe the public archive, whoever requests them."""

import math
from collections.abc import Iterable

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.views.decorators.http import require_safe

from ingest.access import VISITOR, get_visible_recordings
from ingest.retrieval.browsing import CATEGORIES
from portal.pages.site import build_absolute_url

RECORDINGS_PER_SITEMAP = 10_000  # The protocol allows 50,000 URLs.
# Under each language prefix.
DISALLOWED_PATHS = (
    "/search/",
    "/staff/",
    "/recordings/*/share/",
    "/recordings/*/suggest/",
    "/recordings/*/embed/",
)
DISALLOWED_PATTERNS = (
    "/api/",
    "/*?t=",
    "/*?q=",
    "/*?find=",
    "/recordings/*/transcript.",
    "/recordings/*/citation.",
    "/recordings/*/clip.",
)


@require_safe
def show_robots(request: HttpRequest) -> HttpResponse:
    prefixes = ["" if code == settings.LANGUAGE_CODE else f"/{code}" for code, _name in settings.LANGUAGES]
    paths = [*(prefix + path for prefix in prefixes for path in DISALLOWED_PATHS), *DISALLOWED_PATTERNS]
    lines = [
        "User-agent: *",
        *(f"Disallow: {path}" for path in paths),
        f"Sitemap: {build_absolute_url(request, reverse('sitemap_index'))}",
    ]
    return HttpResponse("\n".join(lines) + "\n", "text/plain; charset=utf-8")


@require_safe
def show_sitemap_index(request: HttpRequest) -> HttpResponse:
    paths = [reverse("sitemap", args=[number]) for number in range(_count_sitemaps())]
    return _respond_with_locations(request, "sitemapindex", "sitemap", paths)


@require_safe
def show_sitemap(request: HttpRequest, number: int) -> HttpResponse:
    """Sitemap 0 has the entry pages, and the others have the recordings."""
    if number >= _count_sitemaps():
        raise Http404
    if number == 0:
        paths = [reverse(name) for name in ("home", "about", "browse")]
        paths += [reverse("browse_category", args=[category]) for category in CATEGORIES]
    else:
        public_ids = get_visible_recordings(VISITOR).order_by("pk").values_list("public_id", flat=True)
        template = reverse("recording", args=["ID"])
        selected_ids = public_ids[(number - 1) * RECORDINGS_PER_SITEMAP : number * RECORDINGS_PER_SITEMAP]
        paths = [template.replace("ID", public_id) for public_id in selected_ids]
    return _respond_with_locations(request, "urlset", "url", paths)


def _count_sitemaps() -> int:
    return 1 + math.ceil(get_visible_recordings(VISITOR).count() / RECORDINGS_PER_SITEMAP)


def _respond_with_locations(
    request: HttpRequest, root_name: str, entry_name: str, paths: Iterable[str]
) -> HttpResponse:
    origin = build_absolute_url(request, "/").removesuffix("/")
    entries = format_html_join(
        "\n", f"<{entry_name}><loc>{{}}</loc></{entry_name}>", ([origin + path] for path in paths)
    )
    document = format_html(
        '<?xml version="1.0" encoding="UTF-8"?>\n<{0} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n{1}\n</{0}>\n',
        root_name,
        entries,
    )
    return HttpResponse(document, "application/xml; charset=utf-8")
