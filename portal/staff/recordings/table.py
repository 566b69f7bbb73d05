"""The recordings table and its filters."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from ingest.administration.recording_filters import (
    SORT_COLUMNS,
    RecordingFilter,
    filter_recordings,
    sort_recordings,
)
from ingest.models import Access, Collection, Recording, Role, Term, TranscriptStatus, User
from ingest.models.recording import RecordingQuerySet
from portal.pages.labels import format_language
from portal.staff.catalog import respond_with_catalog
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role
from portal.staff.recordings.actions import ACTIONS, DELETED_ACTIONS

ANY_LABEL = _("Any")
DEFAULT_SORT = "-added"
LAST_DELETION_KEY = "last_deletion"  # In the session: the `deleted_at` that the Undo button restores.


class FilterForm(forms.Form):
    text = forms.CharField(label=_("Title or identifier"), required=False, widget=forms.SearchInput)
    collection = forms.ModelChoiceField(
        Collection.objects.only("name").order_by("name"),
        label=_("Collection"),
        required=False,
        empty_label=ANY_LABEL,
    )
    access = forms.ChoiceField(label=_("Access"), required=False, choices=[("", ANY_LABEL), *Access.choices])
    transcript_status = forms.ChoiceField(
        label=_("Transcript"), required=False, choices=[("", ANY_LABEL), *TranscriptStatus.choices]
    )
    language = forms.CharField(label=_("Language"), required=False, widget=forms.Select)
    assignee = forms.ModelChoiceField(
        User.objects.order_by("username"), label=_("Assigned to"), required=False, empty_label=ANY_LABEL
    )
    term = forms.ModelChoiceField(Term.objects.all(), required=False, widget=forms.HiddenInput)
    is_deleted = forms.BooleanField(required=False, widget=forms.HiddenInput)
    deleted_at = forms.DateTimeField(required=False, widget=forms.HiddenInput)

    def find_recordings(self) -> RecordingQuerySet:
        """An invalid filter matches nothing: ignoring it would widen a bulk action."""
        if not self.is_valid():
            return Recording.objects.none()
        return filter_recordings(RecordingFilter(**self.cleaned_data))

    def get_actions(self) -> dict[str, Any]:
        return DELETED_ACTIONS if self.is_valid() and self.cleaned_data["is_deleted"] else ACTIONS


@require_role(Role.LIBRARIAN)
@require_safe
def list_recordings(request: StaffRequest) -> HttpResponse:
    form = FilterForm(request.GET)
    codes = Recording.objects.values_list("language", flat=True).distinct().order_by("language")
    form.fields["language"].widget.choices = [
        ("", ANY_LABEL),
        *((code, format_language(code)) for code in codes),
    ]
    sort = request.GET.get("sort", "")
    if sort.removeprefix("-") not in SORT_COLUMNS:
        sort = DEFAULT_SORT
    # Sorting ids alone keeps a late page as fast as the first.
    context = paginate_rows(
        request, sort_recordings(form.find_recordings(), sort).values_list("pk", flat=True)
    )
    rows = Recording.objects.filter(pk__in=list(context["page"])).select_related("collection")
    context |= {
        "form": form,
        "sort": sort,
        "recordings": sort_recordings(rows, sort).prefetch_related("assignees"),
        "action_labels": {name: action.label for name, action in form.get_actions().items()},
        "is_filtered": any(request.GET.get(name) for name in form.fields if name != "is_deleted"),
        "last_deletion": request.session.pop(LAST_DELETION_KEY, None),
    }
    return render(request, "staff/recordings/table.html", context)


@require_role(Role.LIBRARIAN)
@require_safe
def export_recordings(request: StaffRequest) -> HttpResponse:
    return respond_with_catalog(FilterForm(request.GET).find_recordings(), "xlsx")
