"""The API's index, its OpenAPI document and its interactive documentation."""

from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe
from rest_framework.request import Request

from portal.api.endpoint import Endpoint, declare_operation
from portal.assets import CONTENT_TYPES
from portal.pages.site import build_absolute_url

INDEX_NAMES = ("docs", "schema", "search", "recordings", "collections")
SWAGGER_FILE_NAMES = ("swagger-ui-bundle.js", "swagger-ui.css")


class IndexView(Endpoint):
    @declare_operation()
    def get(self, request: Request) -> Any:
        """List the API's entry points."""
        return {name: build_absolute_url(request, reverse(f"api-{name}")) for name in INDEX_NAMES}


class SchemaView(Endpoint):
    @declare_operation()
    def get(self, request: Request) -> Any:
        """Read this OpenAPI document."""
        from portal.api.openapi import build_document

        return build_document()


class MissingView(Endpoint):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise Http404


@require_safe
def show_documentation(request: HttpRequest) -> HttpResponse:
    return render(request, "api/docs.html")


@require_safe
def serve_swagger_file(request: HttpRequest, name: str) -> HttpResponse:
    if name not in SWAGGER_FILE_NAMES:
        raise Http404
    content_type = CONTENT_TYPES[PurePath(name).suffix]
    return HttpResponse(_read_swagger_file(name), content_type, headers={"Cache-Control": "max-age=86400"})


@cache
def _read_swagger_file(name: str) -> bytes:
    directory = files("drf_spectacular_sidecar") / "static" / "drf_spectacular_sidecar" / "swagger-ui-dist"
    return (directory / name).read_bytes()
