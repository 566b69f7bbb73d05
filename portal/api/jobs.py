"""Background jobs."""

from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from ingest.jobs import control
from ingest.models import Job, JobPriority, JobStatus, Role
from portal.api.endpoint import Endpoint, Values, declare_operation
from portal.api.fields import StrictSerializer
from portal.api.pagination import PageParameters, describe_page, paginate_queryset


class JobParameters(PageParameters):
    status = serializers.ChoiceField(JobStatus.values, required=False)
    recording = serializers.CharField(source="recording__public_id", required=False)


class JobSerializer(StrictSerializer):
    id = serializers.IntegerField(read_only=True)
    kind = serializers.CharField(read_only=True)
    recording = serializers.CharField(source="recording.public_id", allow_null=True, read_only=True)
    subject = serializers.CharField(read_only=True)
    status = serializers.ChoiceField(JobStatus.values, read_only=True)
    priority = serializers.ChoiceField(JobPriority.choices)
    fraction = serializers.FloatField(read_only=True, help_text="The progress, from 0 to 1.")
    error = serializers.CharField(read_only=True)
    result = serializers.CharField(read_only=True)
    created_at = serializers.DateTimeField(read_only=True)
    finished_at = serializers.DateTimeField(allow_null=True, read_only=True)


class JobsView(Endpoint):
    @declare_operation(role=Role.LIBRARIAN, query=JobParameters, response=describe_page(JobSerializer))
    def get(self, request: Request, query: Values) -> Any:
        """List the jobs, newest first."""
        lookups = {name: query[name] for name in ("status", "recording__public_id") if query.get(name)}
        # Sorting only ids reads an index, and no row.
        return paginate_queryset(
            request, query, Job.objects.filter(**lookups).only("pk"), _serialize_jobs, "-pk"
        )


class JobView(Endpoint):
    locked_model = Job

    @declare_operation(role=Role.LIBRARIAN, response=JobSerializer)
    def get(self, request: Request, job_id: int) -> Any:
        """Read a job."""
        return JobSerializer(get_object_or_404(Job, pk=job_id)).data

    @declare_operation(role=Role.LIBRARIAN, body=JobSerializer, response=JobSerializer)
    def patch(self, request: Request, job_id: int, body: Values) -> Any:
        """Change a job's priority."""
        job = get_object_or_404(Job, pk=job_id)
        control.set_job_priority(job, body["priority"], self.user)
        return JobSerializer(job).data


class JobActionView(Endpoint):
    path_choices = {"action": tuple(control.STATUS_ACTIONS)}

    @declare_operation(role=Role.LIBRARIAN, response=JobSerializer)
    def post(self, request: Request, job_id: int, action: str) -> Any:
        """Retry, pause, resume or cancel a job."""
        if action not in control.STATUS_ACTIONS:
            raise Http404
        job = get_object_or_404(Job, pk=job_id)
        control.STATUS_ACTIONS[action](job, self.user)
        return JobSerializer(job).data


def _serialize_jobs(page: list[Job]) -> Any:
    jobs = Job.objects.filter(pk__in=[job.pk for job in page]).select_related("recording").order_by("-pk")
    return JobSerializer(jobs, many=True).data
