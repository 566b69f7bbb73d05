"""The jobs page, and the job table that it shares with the dashboard."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.db.models import Case, QuerySet, When
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from ingest.errors import ArchiveError
from ingest.jobs import control
from ingest.jobs.job_queue import QUEUE_ORDER, UNFINISHED_STATUSES
from ingest.models import Job, JobPriority, JobStatus, Role, User
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role

SUMMARY_LENGTH = 6
# By the `list` query parameter: a tab's label and its statuses.
JOB_LISTS: dict[str, tuple[Any, tuple[str, ...]]] = {
    "open": (_("To do"), (*UNFINISHED_STATUSES, JobStatus.FAILED)),
    "failed": (_("Failed"), (JobStatus.FAILED,)),
    "finished": (_("Finished"), (JobStatus.SUCCEEDED, JobStatus.CANCELED)),
}
ACTIONS: dict[str, Callable[[Job, User], None]] = {
    **control.STATUS_ACTIONS,
    "raise": lambda job, user: control.set_job_priority(job, min(job.priority + 1, JobPriority.HIGH), user),
    "lower": lambda job, user: control.set_job_priority(job, max(job.priority - 1, JobPriority.LOW), user),
}
BULK_ACTIONS = ("retry", "pause", "resume")


@require_role(Role.LIBRARIAN)
@require_safe
def list_jobs(request: StaffRequest) -> HttpResponse:
    """With the Raadi-Fragment header, respond with the table alone, for the page's periodic refresh."""
    template_name = "table" if "Raadi-Fragment" in request.headers else "list"
    return render(request, f"staff/jobs/{template_name}.html", _build_list_context(request))


@require_role(Role.LIBRARIAN)
@require_safe
def show_job_summary(request: StaffRequest) -> HttpResponse:
    return render(request, "staff/jobs/table.html", build_summary_context())


@require_role(Role.LIBRARIAN)
@require_POST
def control_job(request: StaffRequest, job_id: int) -> HttpResponse:
    job, action = get_object_or_404(Job, pk=job_id), request.POST.get("action", "")
    if action not in ACTIONS:
        raise Http404
    try:
        ACTIONS[action](job, request.user)
    except ArchiveError as error:
        messages.error(request, str(error))
    if "from_dashboard" in request.POST:
        return redirect("staff:dashboard")
    return redirect(reverse("staff:jobs", query=request.GET))


@require_role(Role.LIBRARIAN)
@require_POST
def control_all_jobs(request: StaffRequest) -> HttpResponse:
    action = request.POST.get("action", "")
    if action not in BULK_ACTIONS:
        raise Http404
    with transaction.atomic():
        for job in _select_jobs("open").filter(status__in=control.ACTION_STATUSES[action]):
            with suppress(ArchiveError):  # The job's status changed meanwhile.
                ACTIONS[action](job, request.user)
    return redirect("staff:jobs")


def build_summary_context() -> dict[str, Any]:
    jobs = _select_jobs("open")
    return {"rows": _describe_jobs(jobs[:SUMMARY_LENGTH]), "job_count": jobs.count(), "is_summary": True}


def _build_list_context(request: StaffRequest) -> dict[str, Any]:
    list_name = request.GET.get("list", "")
    list_name = list_name if list_name in JOB_LISTS else "open"
    context = paginate_rows(request, _select_jobs(list_name))
    tabs = {name: label for name, (label, _statuses) in JOB_LISTS.items()}
    return context | {"rows": _describe_jobs(context["page"]), "tabs": tabs, "list_name": list_name}


def _select_jobs(list_name: str) -> QuerySet[Job]:
    jobs = Job.objects.filter(status__in=JOB_LISTS[list_name][1], recording__deleted_at=None)
    if list_name == "finished":
        return jobs.prefetch_related("recording").order_by("-finished_at")
    rank = Case(When(status=JobStatus.RUNNING, then=0), When(status=JobStatus.FAILED, then=1), default=2)
    return jobs.prefetch_related("recording").order_by(rank, *QUEUE_ORDER)


def _describe_jobs(jobs: Any) -> list[dict[str, Any]]:
    estimates = control.estimate_remaining_seconds()
    return [
        {"job": job, "actions": control.list_job_actions(job), "remaining_seconds": estimates.get(job.pk)}
        for job in jobs
    ]


urlpatterns = [
    path("", list_jobs, name="jobs"),
    path("summary/", show_job_summary, name="job_summary"),
    path("all/", control_all_jobs, name="job_control_all"),
    path("<int:job_id>/", control_job, name="job_control"),
]
