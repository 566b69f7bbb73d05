"""The review queue: segments to correct, visitors' suggestions, and search hits to judge."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from ingest.access import get_correctable_recordings
from ingest.errors import CurationError
from ingest.models import HitJudgment, Role, Suggestion, SuggestionStatus
from ingest.review.judgments import delete_judgment, judge_hit
from ingest.review.queue import list_queued_segments, list_uncertain_hits
from ingest.review.suggestions import accept_suggestion, find_suggested_passage, reject_suggestion
from ingest.transcripts.revisions import compare_texts
from portal.pages.playback import UNCERTAIN_CONFIDENCE
from portal.staff.editor.requests import get_recording, read_number
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role

PAGE_SIZE = 20


@require_role(Role.LIBRARIAN)
@require_safe
def list_segments(request: StaffRequest) -> HttpResponse:
    context = paginate_rows(
        request, list_queued_segments(get_correctable_recordings(request.user)), PAGE_SIZE
    )
    return _render_tab(request, "segments", {**context, "uncertain_confidence": UNCERTAIN_CONFIDENCE})


@require_role(Role.LIBRARIAN)
@require_safe
def list_suggestions(request: StaffRequest) -> HttpResponse:
    context = paginate_rows(request, _get_pending_suggestions(request).order_by("pk"), PAGE_SIZE)
    context["entries"] = [
        (
            suggestion,
            compare_texts(suggestion.original_text, suggestion.text),
            find_suggested_passage(suggestion),
        )
        for suggestion in context["page"]
    ]
    return _render_tab(request, "suggestions", context)


@require_role(Role.LIBRARIAN)
@require_safe
def list_hits(request: StaffRequest) -> HttpResponse:
    context = paginate_rows(request, list_uncertain_hits(get_correctable_recordings(request.user)), PAGE_SIZE)
    return _render_tab(request, "hits", context)


@require_role(Role.LIBRARIAN)
@require_safe
def list_judgments(request: StaffRequest) -> HttpResponse:
    return _render_tab(request, "judgments", paginate_rows(request, _get_judgments(request).order_by("-pk")))


@require_role(Role.LIBRARIAN)
@require_POST
def decide_suggestion(request: StaffRequest, suggestion_id: int) -> HttpResponse:
    recordings = get_correctable_recordings(request.user)
    suggestion = get_object_or_404(Suggestion, pk=suggestion_id, recording__in=recordings)
    try:
        if _read_verdict(request, "accept"):
            accept_suggestion(suggestion, request.user, request.POST.get("text"))
            messages.success(request, _("The suggestion is accepted."))
        else:
            reject_suggestion(suggestion, request.user)
            messages.success(request, _("The suggestion is rejected."))
    except CurationError as error:
        messages.error(request, str(error))
    return redirect("staff:review_suggestions")


@require_role(Role.LIBRARIAN)
@require_POST
def decide_hit(request: StaffRequest, public_id: str) -> HttpResponse:
    recording = get_recording(request, public_id)
    start, end = read_number(request.POST, "start"), read_number(request.POST, "end")
    is_correct = _read_verdict(request, "confirm")
    is_scripted = request.headers.get("Accept") == "text/plain"  # The public pages stay loaded and playing.
    try:
        judge_hit(recording, request.POST.get("query", ""), start, end, is_correct, request.user)
    except CurationError as error:
        if is_scripted:
            return HttpResponse(str(error), "text/plain; charset=utf-8", status=400)
        messages.error(request, str(error))
    if is_scripted:
        return HttpResponse(status=204)
    next_url = request.POST.get("next", "")
    if next_url.startswith("/") and url_has_allowed_host_and_scheme(next_url, allowed_hosts=None):
        return redirect(next_url)
    return redirect("staff:review_hits")


@require_role(Role.LIBRARIAN)
@require_POST
def undo_judgment(request: StaffRequest, judgment_id: int) -> HttpResponse:
    delete_judgment(get_object_or_404(_get_judgments(request), pk=judgment_id), request.user)
    return redirect("staff:review_judgments")


def _read_verdict(request: StaffRequest, positive_verdict: str) -> bool:
    if request.POST.get("verdict") not in (positive_verdict, "reject"):
        raise BadRequest(f"verdict must be {positive_verdict} or reject")
    return request.POST["verdict"] == positive_verdict


def _get_pending_suggestions(request: StaffRequest) -> QuerySet[Suggestion]:
    suggestions = Suggestion.objects.filter(status=SuggestionStatus.PENDING).select_related("recording")
    return suggestions.filter(recording__in=get_correctable_recordings(request.user))


def _get_judgments(request: StaffRequest) -> QuerySet[HitJudgment]:
    judgments = HitJudgment.objects.select_related("recording")
    return judgments.filter(recording__in=get_correctable_recordings(request.user))


def _render_tab(request: StaffRequest, tab: str, context: dict[str, Any]) -> HttpResponse:
    context |= {"tab": tab, "suggestion_count": _get_pending_suggestions(request).count()}
    return render(request, f"staff/review/{tab}.html", context)


urlpatterns = [
    path("", list_segments, name="review"),
    path("suggestions/", list_suggestions, name="review_suggestions"),
    path("suggestions/<int:suggestion_id>/", decide_suggestion, name="decide_suggestion"),
    path("hits/", list_hits, name="review_hits"),
    path("hits/<slug:public_id>/", decide_hit, name="judge_hit"),
    path("judgments/", list_judgments, name="review_judgments"),
    path("judgments/<int:judgment_id>/undo/", undo_judgment, name="undo_judgment"),
]
