"""The JSON endpoints through which both pages send files in chunks."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from ingest.errors import ArchiveError
from ingest.models import Role, Upload
from ingest.uploads import receiving
from portal.staff.permissions import StaffRequest, require_role
from portal.staff.uploads.forms import CaptureForm, OptionsForm, UploadForm
from portal.staff.uploads.pages import find_target_recording


def respond_with_errors(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    @wraps(view)
    def convert_errors(*args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return view(*args, **kwargs)
        except receiving.OffsetError as error:
            return JsonResponse({"offset": error.offset}, status=409)
        except ArchiveError as error:
            return JsonResponse({"error": str(error)}, status=400)
        except OSError as error:
            message = _("The server cannot write the file: %(cause)s.") % {"cause": error.strerror}
            return JsonResponse({"error": message}, status=507)

    return convert_errors


@require_POST
@require_role(Role.LIBRARIAN)
@respond_with_errors
def start_upload(request: StaffRequest) -> HttpResponse:
    form = UploadForm(request.POST)
    _validate_form(form)
    files, recording = form.cleaned_data["declared_files"], find_target_recording(request)
    return _describe_transfer(receiving.start_upload(files, form.get_options(), request.user, recording))


@require_POST
@require_role(Role.LIBRARIAN)
@respond_with_errors
def start_capture(request: StaffRequest) -> HttpResponse:
    form = CaptureForm(request.POST)
    _validate_form(form)
    upload = receiving.start_capture(
        form.get_file_stem(),
        form.cleaned_data["sample_rate"],
        form.cleaned_data["channel_count"],
        form.get_options(),
        request.user,
        find_target_recording(request),
    )
    return _describe_transfer(upload)


@require_http_methods(["PUT", "POST"])
@require_role(Role.LIBRARIAN)
@respond_with_errors
def continue_transfer(request: StaffRequest, upload_id: str) -> HttpResponse:
    """PUT appends the body to the file `index` at `offset`. POST finishes the upload."""
    upload = get_object_or_404(Upload, public_id=upload_id, user=request.user)
    if request.method == "POST":
        receiving.finish_upload(upload)
        return JsonResponse({})
    try:
        index, offset = int(request.GET.get("index", "")), int(request.GET.get("offset", ""))
    except ValueError:
        raise ArchiveError("index and offset must be integers") from None
    content = request.read(receiving.MAX_CHUNK_SIZE + 1)
    return JsonResponse({"offset": receiving.append_chunk(upload, index, offset, content)})


def _validate_form(form: OptionsForm) -> None:
    if not form.is_valid():
        name, errors = next(iter(form.errors.items()))
        raise ArchiveError(f"{form[name].label}: {errors[0]}")


def _describe_transfer(upload: Upload) -> JsonResponse:
    url = reverse("staff:upload_transfer", args=[upload.public_id])
    return JsonResponse({"url": url, "offsets": receiving.read_offsets(upload)})
