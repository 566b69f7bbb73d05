"""The staff page of one recording, and the page that creates a record without audio."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from asr.model_selection import UNDETERMINED_LANGUAGE
from ingest.description import cataloging
from ingest.description.metadata import Metadata
from ingest.description.roles import ROLE_LABELS
from ingest.models import AuditEntry, Recording, Role
from ingest.review.progress import get_reviewed_duration
from portal.pages.labels import LANGUAGE_NAMES
from portal.staff.audit_display import describe_entries
from portal.staff.labels import HEADING_LABELS
from portal.staff.permissions import StaffRequest, require_role
from portal.staff.recordings.actions import AccessForm, AssignForm
from portal.staff.recordings.metadata_form import MetadataForm

HISTORY_LENGTH = 6
LISTED_GRANT_COUNT = 10
FORM_CONTEXT = {"heading_kinds": HEADING_LABELS, "role_labels": ROLE_LABELS, "language_names": LANGUAGE_NAMES}


@require_role(Role.LIBRARIAN)
def create_recording(request: StaffRequest) -> HttpResponse:
    form = MetadataForm(request.POST or None, Metadata(language=UNDETERMINED_LANGUAGE))
    if form.is_valid():
        (recording,) = cataloging.create_recordings([Metadata(**form.cleaned_data)], request.user)
        messages.success(request, _("The record is created. You can add its audio now or later."))
        return redirect("staff:recording", recording.public_id)
    return render(request, "staff/recordings/new.html", FORM_CONTEXT | {"form": form})


@require_role(Role.LIBRARIAN)
def edit_recording(request: StaffRequest, public_id: str) -> HttpResponse:
    recording = get_object_or_404(Recording, public_id=public_id)
    if request.POST and recording.deleted_at is None:
        with transaction.atomic():
            form = MetadataForm(request.POST, cataloging.read_metadata(recording))
            if form.is_valid():
                cataloging.apply_metadata(recording, Metadata(**form.cleaned_data), request.user)
                messages.success(request, _("The record is saved."))
                return redirect("staff:recording", public_id)
    else:
        form = MetadataForm(None, cataloging.read_metadata(recording))
    return render(request, "staff/recordings/detail.html", _build_context(recording) | {"form": form})


def _build_context(recording: Recording) -> dict[str, Any]:
    history = AuditEntry.objects.filter(recording=recording).order_by("-pk")[:HISTORY_LENGTH]
    return FORM_CONTEXT | {
        "recording": recording,
        "masters": list(recording.masters.all()),
        "grants": recording.grants.order_by("-pk")[:LISTED_GRANT_COUNT],
        "reviewed_duration": get_reviewed_duration(Recording.objects.filter(pk=recording.pk)),
        "access_form": AccessForm(None, [recording]),
        "assign_form": AssignForm(None, [recording]),
        "entries": describe_entries(history),
    }
