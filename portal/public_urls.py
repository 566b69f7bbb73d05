"""Builds the absolute URLs that documents for other systems contain."""

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils import translation

from portal.pages.site import build_absolute_url

PLACEHOLDER = "PLACEHOLDER"


class PublicUrls:
    """Reverses each route once, because a response may have hundreds of URLs."""

    def __init__(self, request: HttpRequest) -> None:
        self.origin = build_absolute_url(request, "/").removesuffix("/")
        self._templates: dict[tuple[str, ...], str] = {}

    def build_url(self, route_name: str, identifier: str = "", *arguments: str) -> str:
        """`identifier` is the route's first argument, and must need no escaping."""
        key = (route_name, *arguments)
        if key not in self._templates:
            with translation.override(settings.LANGUAGE_CODE):
                path = reverse(route_name, args=[PLACEHOLDER, *arguments] if identifier else [])
            self._templates[key] = path
        return self.origin + self._templates[key].replace(PLACEHOLDER, identifier)
