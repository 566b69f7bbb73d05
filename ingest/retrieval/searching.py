"""The search functions behind the command, the API and the pages."""

import gc
from contextlib import suppress
from dataclasses import replace

from django.db.models import Q

from ingest.access import VISITOR, Viewer, get_playable_recordings, get_visible_recordings
from ingest.models import OutboxEntry
from ingest.retrieval.backend import get_backend
from ingest.retrieval.loader import DatabaseLoader
from search.documents import Visibility
from search.engine import run_search
from search.errors import BackendError, MissingIndexError
from search.planning import build_filter_clause
from search.request import SearchRequest
from search.results import SearchResponse
from search.suggestions import complete_text


def search_archive(request: SearchRequest, viewer: Viewer) -> SearchResponse:
    """Raises search.errors.QueryError for an invalid query and BackendError for an unavailable index."""
    try:
        return run_search(request, get_backend(), _build_visibility(viewer), DatabaseLoader(viewer))
    except MissingIndexError:
        if get_visible_recordings(viewer).exists():
            raise
        return SearchResponse()


def complete_query(text: str, viewer: Viewer) -> list[str]:
    try:
        return complete_text(text, get_backend(), build_filter_clause(_build_visibility(viewer)))
    except MissingIndexError:
        return []


def warm_up_search() -> None:
    """Load the analyzers, the index and the compiled matcher, so that the first request is fast."""
    from asr.spotting import compile_spotting

    compile_spotting()
    with suppress(BackendError):
        search_archive(SearchRequest("raadi 1977", limit=1), VISITOR)
    # A full garbage collection would otherwise traverse all of that, and delay a request by 100 ms.
    gc.freeze()


def _build_visibility(viewer: Viewer) -> Visibility:
    """Hide what the database already hides and the index may not: counts and suggestions are covered too."""
    visibility = Visibility(viewer.access_levels, viewer.content_levels, viewer.granted_ids)
    entries = list(OutboxEntry.objects.values_list("recording_id", "keeps_text"))
    if not entries:
        return visibility
    pending_ids = {recording_id for recording_id, _ in entries}
    # An entry that is drained before these subqueries run only hides its recording from this one search.
    is_pending = Q(pk__in=OutboxEntry.objects.values("recording_id"))
    visible_ids = set(get_visible_recordings(viewer).filter(is_pending).values_list("pk", flat=True))
    playable_ids = set(get_playable_recordings(viewer).filter(is_pending).values_list("pk", flat=True))
    playable_ids -= {recording_id for recording_id, keeps_text in entries if not keeps_text}
    return replace(
        visibility,
        hidden_ids=tuple(pending_ids - visible_ids),
        withheld_ids=tuple(visible_ids - playable_ids),
    )
