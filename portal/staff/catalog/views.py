"""Uploads a catalog, previews and applies its import, and serves exports."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from ingest.access import OPERATOR, get_visible_recordings
from ingest.catalog import uploads
from ingest.catalog.exporting import export_catalog
from ingest.catalog.importing import apply_plan
from ingest.catalog.planning import ImportPlan, Outcome, plan_import
from ingest.errors import CatalogError
from ingest.formats.catalog.entries import parse_entries
from ingest.formats.catalog.writing import CATALOG_FORMATS
from ingest.models import Access, Recording, Role
from portal.staff.catalog.forms import MappingForm, UploadForm
from portal.staff.permissions import StaffRequest, require_role

SESSION_KEY = "catalog_upload"
MAX_LISTED_ROWS = 200
OUTCOME_STYLES = {Outcome.NEW: "success", Outcome.UPDATED: "warning", Outcome.ERROR: "error"}


@require_role(Role.LIBRARIAN)
@require_http_methods(["GET", "HEAD", "POST"])
def upload_catalog(request: StaffRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            request.session[SESSION_KEY] = [uploads.store_upload(file.chunks(), file.name), file.name]
            return redirect("staff:catalog_preview")
        except CatalogError as error:
            form.add_error("file", str(error))
    return render(request, "staff/catalog/upload.html", {"form": form})


@require_role(Role.LIBRARIAN)
@require_http_methods(["GET", "HEAD", "POST"])
def preview_catalog(request: StaffRequest) -> HttpResponse:
    token, name = request.session.get(SESSION_KEY, ("none", ""))
    try:
        catalog = uploads.read_upload(token, name)
    except CatalogError:
        messages.warning(request, _("Choose a catalog file first."))
        return redirect("staff:catalog_import")
    # A form from another tab may belong to an earlier upload.
    previewed = request.POST.get("previewed", "")
    form = MappingForm(catalog.table, request.POST if previewed.startswith(token) else None)
    context: dict[str, Any] = {"form": form, "name": name, "notices": catalog.notices, "signature": token}
    if form.is_valid():
        options = form.cleaned_data
        entries = parse_entries(catalog.table, form.get_targets(), options["day_order"])
        plan = plan_import(entries, publish=options["publish"])
        context["signature"] = signature = f"{token} {list(options.values())}"
        if "import" in request.POST:
            if previewed == signature:
                apply_plan(plan, request.user, name)
                uploads.delete_upload(token)
                return render(request, "staff/catalog/result.html", context | _describe_plan(plan))
            messages.warning(request, _("The settings changed. Check this preview, then import."))
        context |= _describe_plan(plan)
    return render(request, "staff/catalog/preview.html", context)


@require_role(Role.LIBRARIAN)
@require_safe
def download_catalog(request: StaffRequest, format_name: str) -> HttpResponse:
    if format_name not in CATALOG_FORMATS:
        raise Http404
    try:
        return respond_with_catalog(get_visible_recordings(OPERATOR), format_name)
    except CatalogError as error:
        messages.error(request, str(error))
        return redirect("staff:catalog_import")


def respond_with_catalog(recordings: QuerySet[Recording], format_name: str) -> HttpResponse:
    catalog_format = CATALOG_FORMATS[format_name]
    disposition = content_disposition_header(True, f"catalog-{timezone.localdate()}{catalog_format.suffix}")
    return HttpResponse(
        export_catalog(recordings, format_name),
        content_type=catalog_format.content_type,
        headers={"Content-Disposition": disposition},
    )


def _describe_plan(plan: ImportPlan) -> dict[str, Any]:
    """The rows that need attention come first, since only MAX_LISTED_ROWS are shown."""
    rows = sorted(
        plan.rows, key=lambda row: (row.is_imported, not row.entry.notices, row.outcome == Outcome.UNCHANGED)
    )
    counts = plan.count_outcomes()
    return {
        "counts": [
            (outcome.label, count, OUTCOME_STYLES.get(outcome, "")) for outcome, count in counts.items()
        ],
        "rows": [
            (row, OUTCOME_STYLES.get(row.outcome, ""), Access(row.access.level).label)
            for row in rows[:MAX_LISTED_ROWS]
        ],
        "row_count": len(rows),
        "change_count": counts.get(Outcome.NEW, 0) + counts.get(Outcome.UPDATED, 0),
        "error_count": counts.get(Outcome.ERROR, 0),
    }


urlpatterns = [
    path("", upload_catalog, name="catalog_import"),
    path("preview/", preview_catalog, name="catalog_preview"),
    path("export/<slug:format_name>/", download_catalog, name="catalog_export"),
]
