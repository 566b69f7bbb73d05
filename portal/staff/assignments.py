"""The list of the recordings that are assigned to the user."""

from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from ingest.access import get_correctable_recordings
from ingest.models import Role, TranscriptStatus
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role


@require_role(Role.TRANSCRIBER)
@require_safe
def list_assignments(request: StaffRequest) -> HttpResponse:
    recordings = get_correctable_recordings(request.user).filter(assignees=request.user)
    reviewed_last = Case(When(transcript_status=TranscriptStatus.REVIEWED, then=1), default=0)
    rows = recordings.select_related("review_progress").order_by(reviewed_last, "pk")
    return render(request, "staff/assignments.html", paginate_rows(request, rows))


urlpatterns = [path("", list_assignments, name="assignments")]
