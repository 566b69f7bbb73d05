"""The pages for collections, series, people, subjects, genres and places."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path, reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from ingest.administration.recording_filters import match_words
from ingest.description import headings
from ingest.description.headings import COLLECTION_KIND, Heading
from ingest.errors import ArchiveError
from ingest.models import Collection, Role, Term
from portal.pages.labels import LANGUAGE_NAMES
from portal.staff.labels import HEADING_LABELS
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role

MAX_COMPLETION_COUNT = 15
DUPLICATE_PAGE_SIZE = 20


class HeadingForm(forms.Form):
    name = forms.CharField(label=_("Name"), max_length=255)
    description = forms.CharField(
        label=_("Description"), max_length=20_000, required=False, widget=forms.Textarea({"rows": 5})
    )
    language = forms.ChoiceField(
        label=_("Language"),
        choices=[("", _("Detected in each recording")), *LANGUAGE_NAMES.items()],
        required=False,
        help_text=_("Used to transcribe recordings that have no language of their own."),
    )


@require_role(Role.LIBRARIAN)
@require_safe
def list_headings(request: StaffRequest, kind: str = COLLECTION_KIND) -> HttpResponse:
    context = _build_context(kind) | paginate_rows(request, _find_headings(request, kind))
    context["groups"] = _load_groups(kind, [[heading.pk for heading in context["page"]]])
    return render(request, "staff/headings/list.html", context)


@require_role(Role.LIBRARIAN)
@require_safe
def list_duplicates(request: StaffRequest, kind: str) -> HttpResponse:
    context = _build_context(kind) | paginate_rows(
        request, headings.find_duplicates(kind), DUPLICATE_PAGE_SIZE
    )
    context["groups"] = _load_groups(kind, context["page"])
    return render(request, "staff/headings/duplicates.html", context)


@require_role(Role.LIBRARIAN)
@require_safe
def complete_name(request: StaffRequest, kind: str) -> HttpResponse:
    names = _find_headings(request, kind).values_list("name", flat=True)
    return JsonResponse({"names": list(names[:MAX_COMPLETION_COUNT])})


@require_role(Role.LIBRARIAN)
def edit_heading(request: StaffRequest, kind: str, heading_id: int | None = None) -> HttpResponse:
    context = _build_context(kind)
    heading: Heading = Collection() if kind == COLLECTION_KIND else Term(kind=kind)
    if heading_id is not None:
        heading = get_object_or_404(headings.get_headings(kind), pk=heading_id)
    context |= {"entry": heading, "heading": heading.name or context["kind_label"], "submit_label": _("Save")}
    form = HeadingForm(request.POST or None, initial=dict(vars(heading)))
    if kind != COLLECTION_KIND:
        del form.fields["description"], form.fields["language"]
    if form.is_valid():
        vars(heading).update(form.cleaned_data)
        try:
            headings.save_heading(heading, request.user)
        except ArchiveError as error:
            form.add_error("name", str(error))
        else:
            messages.success(request, _("“%(name)s” is saved.") % {"name": heading.name})
            return redirect("staff:headings", kind)
    return render(request, "staff/headings/edit.html", context | {"form": form})


@require_role(Role.LIBRARIAN)
@require_POST
def delete_heading(request: StaffRequest, kind: str, heading_id: int) -> HttpResponse:
    heading: Heading = get_object_or_404(headings.get_headings(kind), pk=heading_id)
    try:
        headings.delete_heading(heading, request.user)
    except ArchiveError as error:
        messages.error(request, str(error))
        return redirect("staff:heading", kind, heading_id)
    messages.success(request, _("“%(name)s” is deleted.") % {"name": heading.name})
    return redirect("staff:headings", kind)


@require_role(Role.LIBRARIAN)
def merge_headings(request: StaffRequest, kind: str) -> HttpResponse:
    context = _build_context(kind)
    field = forms.ModelMultipleChoiceField(headings.get_headings(kind))
    try:
        selected: list[Heading] = list(field.clean(request.GET.getlist("selected")))
    except forms.ValidationError:
        selected = []
    if len(selected) < 2:
        messages.error(request, _("Select at least two entries to merge."))
        return redirect("staff:headings", kind)
    if target := next((item for item in selected if str(item.pk) == request.POST.get("target")), None):
        headings.merge_headings(target, selected, request.user)
        messages.success(request, _("The entries are merged into “%(name)s”.") % {"name": target.name})
        return redirect("staff:heading_duplicates" if "duplicates" in request.GET else "staff:headings", kind)
    (rows,) = _load_groups(kind, [[heading.pk for heading in selected]])
    context["rows"] = sorted(rows, key=lambda row: -row["recording_count"])
    return render(request, "staff/headings/merge.html", context)


def _build_context(kind: str) -> dict[str, Any]:
    if kind not in HEADING_LABELS:
        raise Http404
    return {"kind": kind, "kind_label": HEADING_LABELS[kind], "kind_labels": HEADING_LABELS}


def _find_headings(request: StaffRequest, kind: str) -> Any:
    return headings.get_headings(kind).filter(match_words(request.GET.get("q", ""), "name")).order_by("name")


def _load_groups(kind: str, id_groups: Iterable[Sequence[int]]) -> list[list[dict[str, Any]]]:
    ids = [pk for group in id_groups for pk in group]
    names = dict(headings.get_headings(kind).filter(pk__in=ids).values_list("pk", "name"))
    counts = headings.count_recordings(kind, ids)
    table_url = f"{reverse('staff:recordings')}?{'collection' if kind == COLLECTION_KIND else 'term'}="
    return [
        [
            {"pk": pk, "name": names[pk], "recording_count": counts[pk], "table_url": f"{table_url}{pk}"}
            for pk in group
        ]
        for group in id_groups
    ]


urlpatterns = [
    path("", list_headings, name="collections"),
    path("<slug:kind>/", list_headings, name="headings"),
    path("<slug:kind>/duplicates/", list_duplicates, name="heading_duplicates"),
    path("<slug:kind>/names/", complete_name, name="heading_names"),
    path("<slug:kind>/merge/", merge_headings, name="heading_merge"),
    path("<slug:kind>/new/", edit_heading, name="heading_new"),
    path("<slug:kind>/<int:heading_id>/", edit_heading, name="heading"),
    path("<slug:kind>/<int:heading_id>/delete/", delete_heading, name="heading_delete"),
]
