"""The form with which a visitor suggests a correction to a segment."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from ingest.errors import CurationError
from ingest.models import Recording
from ingest.review.suggestions import MAX_COMMENT_LENGTH, MAX_CONTRIBUTOR_LENGTH, create_suggestion
from ingest.transcripts.corrections import get_speech_passages
from portal.pages.lookup import get_playable_recording
from portal.pages.media_fragments import format_seconds, parse_time
from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address

SUGGESTION_LIMIT = RateLimit("suggestion", max_count=30, period=3600)
# Seconds. The player starts a little before the word that was clicked.
POSITION_TOLERANCE = 0.2


@require_http_methods(["GET", "HEAD", "POST"])
def suggest_correction(request: HttpRequest, public_id: str) -> HttpResponse:
    recording = get_playable_recording(request, public_id)
    if request.method != "POST":
        return _render_form(request, recording, parse_time(request.GET.get("t", "").partition(",")[0]))
    start = parse_time(request.POST.get("start", ""))
    if retry_delay := consume_rate_limit(SUGGESTION_LIMIT, get_client_address(request)):
        message = _("You have sent many suggestions. Please try again in an hour.")
        response = _render_form(request, recording, start, message, status=429)
        response["Retry-After"] = str(retry_delay)
        return response
    values = {name: request.POST.get(name, "") for name in ("text", "comment", "contributor")}
    try:
        suggestion = create_suggestion(recording, -1.0 if start is None else start, **values)
    except CurationError as error:
        return _render_form(request, recording, start, str(error), status=400)
    query = {"t": format_seconds(suggestion.start), "sent": "1"}
    return redirect(reverse("suggest_correction", args=[public_id], query=query))


def _render_form(
    request: HttpRequest, recording: Recording, time: float | None, error: str = "", status: int = 200
) -> HttpResponse:
    passages = get_speech_passages(recording).exclude(text="").order_by("start", "pk")
    rows = passages.values("start", "end", "text", "language")
    # The tolerance must not pass over a short segment that a link names by its own start.
    position = time or 0.0
    passage = (
        rows.filter(start__range=(position - 0.01, position + POSITION_TOLERANCE)).first()
        or rows.filter(start__lt=position).last()
        or rows.first()
    )
    if passage is None:
        raise Http404
    context = {
        "recording": recording,
        "passage": passage,
        "passage_duration": passage["end"] - passage["start"],
        "previous_passage": rows.filter(start__lt=passage["start"]).last(),
        "next_passage": rows.filter(start__gt=passage["start"]).first(),
        "text": request.POST.get("text", passage["text"]),
        "is_sent": "sent" in request.GET,
        "error": error,
        "max_comment_length": MAX_COMMENT_LENGTH,
        "max_contributor_length": MAX_CONTRIBUTOR_LENGTH,
    }
    return render(request, "pages/suggest.html", context, status=status)
