"""Confirms and applies an action on the selected recordings, or on all that match the table's filters."""

import hashlib
from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from ingest.errors import ArchiveError, MetadataError
from ingest.models import Access, Recording, Role
from portal.staff.permissions import StaffRequest, require_role
from portal.staff.recordings.actions import ActionForm, DeleteForm
from portal.staff.recordings.metadata_form import describe_metadata_error
from portal.staff.recordings.table import LAST_DELETION_KEY, FilterForm

PREVIEW_LENGTH = 5


@require_role(Role.LIBRARIAN)
@require_POST
def run_action(request: StaffRequest) -> HttpResponse:
    """The query string is the table's. The `origin` field names the recording whose page posted."""
    filter_form = FilterForm(request.GET)
    matches = filter_form.find_recordings().order_by("-pk")
    if request.POST.get("scope") != "all":
        matches = matches.filter(public_id__in=request.POST.getlist("selected"))
    recordings = list(
        matches.defer("description", "rights", "other_titles", "other_languages", "extra_fields")
    )
    form_class = filter_form.get_actions().get(request.POST.get("action", ""))
    return_url = reverse("staff:recordings", query=None if "deleted_at" in request.GET else request.GET)
    if not recordings or form_class is None:
        messages.error(request, _("Select some recordings and an action."))
        return redirect(return_url)
    if request.POST.get("origin") == recordings[0].public_id:
        return_url = reverse("staff:recording", args=[recordings[0].public_id])

    form = form_class(request.POST if "confirmed" in request.POST else None, recordings)
    checksum = hashlib.sha256(repr([recording.pk for recording in recordings]).encode()).hexdigest()
    # Without this, "all that match" would include recordings that arrived after the confirmation page.
    if request.POST.get("checksum", checksum) != checksum:
        messages.warning(request, _("The list of recordings has changed. Check it and confirm again."))
    elif form.is_valid() and _apply_action(request, form):
        return redirect(return_url)
    context = {
        "form": form,
        "checksum": checksum,
        "return_url": return_url,
        "selected_ids": request.POST.getlist("selected"),
        "preview": recordings[:PREVIEW_LENGTH],
        "recording_count": len(recordings),
        "access_counts": _count_access_states(recordings),
    }
    return render(request, "staff/recordings/action.html", context)


def _apply_action(request: StaffRequest, form: ActionForm) -> bool:
    try:
        count = form.apply_action(request.user)
    except ArchiveError as error:
        form.add_error(
            None, describe_metadata_error(error) if isinstance(error, MetadataError) else str(error)
        )
        return False
    if isinstance(form, DeleteForm) and "origin" not in request.POST:
        request.session[LAST_DELETION_KEY] = {"time": str(form.recordings[0].deleted_at), "count": count}
    elif count:
        message = ngettext("%(count)s recording is updated.", "%(count)s recordings are updated.", count)
        messages.success(request, message % {"count": count})
    else:
        messages.info(request, _("No recording needed a change."))
    return True


def _count_access_states(recordings: list[Recording]) -> list[tuple[str, int]]:
    counts = Counter(recording.access for recording in recordings)
    return [(str(Access(access).label), count) for access, count in counts.most_common()]
