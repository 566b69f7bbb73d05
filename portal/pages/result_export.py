"""Exports a search as CSV, with a row per hit."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from asr.tables import Row, Table
from ingest.formats.catalog.spreadsheets import write_csv
from ingest.retrieval.searching import search_archive
from portal.api.parameters import parse_search_request
from portal.pages.search_errors import handle_search_errors
from portal.pages.site import build_absolute_url
from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address
from portal.viewers import get_viewer
from search.request import MAX_HIT_LIMIT, MAX_LIMIT
from search.results import Result

EXPORT_LIMIT = RateLimit("result_export", max_count=30, period=600)
MAX_ROW_COUNT = 10_000
COLUMNS = (
    *("id", "title", "collection", "date", "language", "hit_count", "url"),
    *("start", "end", "speaker", "before", "text", "after", "match_type", "confidence"),
)


@require_safe
@handle_search_errors
def export_results(request: HttpRequest) -> HttpResponse:
    search_request = replace(parse_search_request(request.GET), offset=0, limit=MAX_LIMIT, hit_limit=1)
    if retry_delay := consume_rate_limit(EXPORT_LIMIT, get_client_address(request)):
        response = render(request, "pages/rate_limited.html", status=429)
        response["Retry-After"] = str(retry_delay)
        return response
    viewer = get_viewer(request)
    # The first search counts each recording's hits, so that the second loads only whole recordings that fit.
    overview = search_archive(search_request, viewer)
    row_counts = accumulate(min(max(result.hit_count, 1), MAX_HIT_LIMIT) for result in overview.results)
    limit = sum(row_count <= MAX_ROW_COUNT for row_count in row_counts)
    results = overview.results
    if any(result.hit_count > 1 for result in results):
        results = search_archive(
            replace(search_request, limit=limit, hit_limit=MAX_HIT_LIMIT), viewer
        ).results
    suffix = f"-first-{len(results)}-of-{overview.count}" if len(results) < overview.count else ""
    disposition = content_disposition_header(True, f"results{suffix}.csv")
    rows: list[list[str]] = []
    for result in results:
        rows += _list_rows(
            result, build_absolute_url(request, reverse("recording", args=[result.recording.public_id]))
        )
    table = Table(Row(1, list(COLUMNS)), [Row(number, cells) for number, cells in enumerate(rows, 2)])
    return HttpResponse(
        write_csv(table), "text/csv; charset=utf-8", headers={"Content-Disposition": disposition}
    )


def _list_rows(result: Result, url: str) -> Iterator[list[str]]:
    recording = result.recording
    cells = [recording.public_id, recording.title, recording.collection, recording.date, recording.language]
    cells.append(str(result.hit_count))
    if not result.hits:
        yield [*cells, url, *[""] * (len(COLUMNS) - len(cells) - 1)]
    for hit in sorted(result.hits, key=lambda hit: hit.start):
        times = [f"{hit.start:.2f}", f"{hit.end:.2f}"]
        excerpt = [hit.speaker or "", hit.before.strip(), hit.text, hit.after.strip()]
        yield [*cells, f"{url}?t={times[0]}", *times, *excerpt, hit.match_type.value, f"{hit.confidence:.3f}"]
