"""The institution's identity: the values that every page shows, and the logo."""

import re
from functools import cached_property

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from ingest.administration.site_settings import load_site_settings
from ingest.models import SiteSettings
from portal.assets import IMMUTABLE_CACHE_CONTROL

LOGO_VERSION_LENGTH = 12


class SiteIdentity:
    """Reads the database on first use, so that a page fragment costs no query."""

    @cached_property
    def row(self) -> SiteSettings:
        return load_site_settings()

    @property
    def name(self) -> str:
        return self.row.get_text("institution_name", get_language())

    @property
    def about_paragraphs(self) -> list[str]:
        text = self.row.get_text("about_text", get_language()).strip()
        return re.split(r"\n\s*\n", text) if text else []

    @property
    def logo_url(self) -> str:
        version = self.row.logo_checksum[:LOGO_VERSION_LENGTH]
        return reverse("logo", args=[version]) if version else ""


def build_site_context(request: HttpRequest) -> dict[str, object]:
    """A context processor."""
    path = "/" + request.get_full_path().removeprefix(reverse("home")).lstrip("/")
    language_links = [
        {"code": code, "name": name, "url": path if code == settings.LANGUAGE_CODE else f"/{code}{path}"}
        for code, name in settings.LANGUAGES
    ]
    return {"site_identity": SiteIdentity(), "language_links": language_links}


def build_absolute_url(request: HttpRequest, path: str) -> str:
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


@require_safe
def serve_logo(request: HttpRequest, version: str) -> HttpResponse:
    row = load_site_settings()
    if not row.logo_checksum or version != row.logo_checksum[:LOGO_VERSION_LENGTH]:
        raise Http404
    return HttpResponse(bytes(row.logo), "image/webp", headers={"Cache-Control": IMMUTABLE_CACHE_CONTROL})
