"""The IIIF endpoints. Only a recording that the viewer may play has a manifest."""

import logging
import re
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers

from ingest.models import Collection, Recording, Tier
from ingest.retrieval.harvesting import get_audio_recordings, get_collections
from portal.api.problems import BACKEND_RETRY_DELAY
from portal.api.throttling import consume_request_limit
from portal.cors import View, allow_anonymous_reads
from portal.iiif.collections import build_archive, build_collection
from portal.iiif.content_search import search_content
from portal.iiif.manifests import build_manifest, build_transcript_page
from portal.iiif.values import Document
from portal.public_urls import PublicUrls
from portal.viewers import get_viewer
from search.errors import BackendError, QueryError
from search.request import Filters

logger = logging.getLogger(__name__)


def serve_document(build_document: Callable[..., Document]) -> View:
    @allow_anonymous_reads
    @require_safe
    @vary_on_headers("Accept")
    @wraps(build_document)
    def build_response(request: HttpRequest, **arguments: Any) -> HttpResponse:
        if delay := consume_request_limit(request):
            return _respond_with_error(429, "Too many requests.", delay)
        try:
            document = build_document(request, PublicUrls(request), **arguments)
        except QueryError as error:
            return _respond_with_error(400, str(error))
        except BackendError as error:
            logger.warning("%s %s", error, error.detail)
            return _respond_with_error(503, str(error), BACKEND_RETRY_DELAY)
        except Http404:
            return _respond_with_error(404, "Not found.")
        # Ramp accepts only application/json, so JSON-LD goes to the clients that name it.
        content_type = "application/json"
        if "application/ld+json" in request.headers.get("Accept", ""):
            content_type = f'application/ld+json;profile="{document["@context"]}"'
        options = {"ensure_ascii": False, "separators": (",", ":")}
        return JsonResponse(document, content_type=content_type, json_dumps_params=options)

    return build_response


@serve_document
def show_manifest(request: HttpRequest, urls: PublicUrls, public_id: str) -> Document:
    return build_manifest(_get_recording(request, public_id), urls)


@serve_document
def show_transcript(request: HttpRequest, urls: PublicUrls, public_id: str, tier: Tier) -> Document:
    return build_transcript_page(_get_recording(request, public_id), tier, urls)


@serve_document
def show_archive(request: HttpRequest, urls: PublicUrls) -> Document:
    return build_archive(get_audio_recordings(get_viewer(request)), _parse_number(request, "part"), urls)


@serve_document
def show_collection(request: HttpRequest, urls: PublicUrls, collection_slug: str) -> Document:
    collection, part = _get_collection(request, collection_slug), _parse_number(request, "part")
    return build_collection(collection, get_audio_recordings(get_viewer(request)), part, urls)


@serve_document
def search_manifest(request: HttpRequest, urls: PublicUrls, public_id: str) -> Document:
    filters = Filters(recording=(_get_recording(request, public_id).public_id,))
    return _run_search(request, urls, filters)


@serve_document
def search_collection(request: HttpRequest, urls: PublicUrls, collection_slug: str) -> Document:
    return _run_search(request, urls, Filters(collection=(_get_collection(request, collection_slug).name,)))


@serve_document
def search_all_recordings(request: HttpRequest, urls: PublicUrls) -> Document:
    return _run_search(request, urls, Filters())


def _run_search(request: HttpRequest, urls: PublicUrls, filters: Filters) -> Document:
    page = _parse_number(request, "page") or 1
    return search_content(urls.origin + request.path, request.GET, page, filters, get_viewer(request), urls)


def _get_recording(request: HttpRequest, public_id: str) -> Recording:
    recordings = get_audio_recordings(get_viewer(request)).select_related("collection")
    return get_object_or_404(recordings, public_id=public_id)


def _get_collection(request: HttpRequest, slug: str) -> Collection:
    return get_object_or_404(get_collections(get_audio_recordings(get_viewer(request))), slug=slug)


def _parse_number(request: HttpRequest, name: str) -> int | None:
    if (text := request.GET.get(name)) is None:
        return None
    if not re.fullmatch(r"[1-9][0-9]{0,5}", text):
        raise QueryError(f"{name} must be an integer from 1 to 999999")
    return int(text)


def _respond_with_error(status: int, message: str, retry_delay: int = 0) -> HttpResponse:
    headers = {"Retry-After": str(retry_delay)} if retry_delay else {}
    return HttpResponse(message, "text/plain; charset=utf-8", status, headers=headers)
