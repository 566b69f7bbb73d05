"""The librarian's dashboard."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from ingest.administration.archive_summary import compute_totals, measure_disk_usage
from ingest.administration.grants import get_pending_requests
from ingest.administration.usage import get_queries_without_results
from ingest.models import Role
from ingest.preservation.summary import summarize_fixity
from portal.staff.jobs import build_summary_context
from portal.staff.permissions import StaffRequest, require_role

LISTED_QUERY_COUNT = 10


@require_role(Role.LIBRARIAN)
@require_safe
def show_dashboard(request: StaffRequest) -> HttpResponse:
    totals = compute_totals()
    durations = {
        _("Ingested"): totals.ingested_duration,
        _("Transcribed"): totals.transcribed_duration,
        _("Reviewed"): totals.reviewed_duration,
        _("Published"): totals.published_duration,
    }
    context = {
        "totals": totals,
        "durations": durations,
        "disk": measure_disk_usage(),
        "fixity": summarize_fixity(),
        "request_count": get_pending_requests().count(),
        "queries": get_queries_without_results()[:LISTED_QUERY_COUNT],
    }
    return render(request, "staff/dashboard.html", context | build_summary_context())


urlpatterns = [path("", show_dashboard, name="dashboard")]
