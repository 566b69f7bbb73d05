"""The upload page, the capture page, and their shared list of recent uploads."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from ingest.access import get_visible_recordings
from ingest.errors import ArchiveError
from ingest.models import Recording, Role, Upload
from ingest.uploads.expiry import measure_idle_seconds
from ingest.uploads.receiving import discard_upload, finish_upload, read_offsets
from ingest.uploads.wav_header import HEADER_SIZE, SAMPLE_SIZE
from portal.staff.permissions import StaffRequest, require_role
from portal.staff.uploads.forms import CaptureForm, UploadForm
from portal.viewers import get_viewer

RECENT_UPLOAD_COUNT = 20
INTERRUPTION_DELAY = 15  # Seconds without a chunk after which a transfer is shown as interrupted.


def find_target_recording(request: StaffRequest) -> Recording | None:
    if public_id := request.GET.get("recording"):
        return get_object_or_404(get_visible_recordings(get_viewer(request)), public_id=public_id)
    return None


@require_safe
@require_role(Role.LIBRARIAN)
def show_upload_page(request: StaffRequest) -> HttpResponse:
    context = {"form": UploadForm(), "recording": find_target_recording(request)}
    return render(request, "staff/uploads/upload.html", context | _list_uploads())


@require_safe
@require_role(Role.LIBRARIAN)
def show_capture_page(request: StaffRequest) -> HttpResponse:
    recording = find_target_recording(request)
    name = (recording.identifier or recording.title)[:100] if recording else ""
    context = {"form": CaptureForm(initial={"name": name}), "recording": recording}
    return render(request, "staff/uploads/capture.html", context | _list_uploads())


@require_safe
@require_role(Role.LIBRARIAN)
def show_recent_uploads(request: StaffRequest) -> HttpResponse:
    return render(request, "staff/uploads/recent.html", _list_uploads())


@require_POST
@require_role(Role.LIBRARIAN)
def conclude_upload(request: StaffRequest, upload_id: str) -> HttpResponse:
    """Ingest an interrupted capture, or discard an upload."""
    upload = get_object_or_404(Upload, public_id=upload_id)
    try:
        if request.POST.get("action") == "discard":
            discard_upload(upload, request.user)
        else:
            finish_upload(upload)
    except ArchiveError as error:
        messages.error(request, str(error))
    return redirect("staff:capture" if upload.capture_format else "staff:upload")


def _list_uploads() -> dict[str, Any]:
    """List every upload that still holds files, and the most recent others."""
    uploads = (
        Upload.objects.select_related("job", "user").prefetch_related("stored_recordings").order_by("-pk")
    )
    stored_uploads = uploads.filter(job__status="succeeded")[:RECENT_UPLOAD_COUNT]
    listed_uploads = sorted([*uploads.exclude(job__status="succeeded"), *stored_uploads], key=lambda u: -u.pk)
    return {"rows": list(map(_describe_upload, listed_uploads))}


def _describe_upload(upload: Upload) -> dict[str, Any]:
    if upload.job:
        return {"upload": upload, "job": upload.job}
    size = sum(read_offsets(upload))
    row = {"upload": upload, "is_interrupted": measure_idle_seconds(upload) > INTERRUPTION_DELAY}
    if capture := upload.capture_format:
        byte_rate = SAMPLE_SIZE * capture["channel_count"] * capture["sample_rate"]
        return row | {"duration": max(size - HEADER_SIZE, 0) / byte_rate}
    return row | {"percent": 100 * size // max(sum(file["size"] for file in upload.files), 1)}
