"""The audit log page."""

import datetime

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from ingest.models import AuditEntry, Recording, Role, User
from portal.staff.audit_display import describe_entries, format_action
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role

DATE_WIDGET = forms.DateInput({"type": "date"})


class AuditFilterForm(forms.Form):
    user = forms.ModelChoiceField(
        User.objects.order_by("username"), label=_("Who"), required=False, empty_label=_("Any")
    )
    action = forms.CharField(label=_("Action"), required=False, widget=forms.Select)
    first_date = forms.DateField(label=_("From"), required=False, widget=DATE_WIDGET)
    last_date = forms.DateField(label=_("To"), required=False, widget=DATE_WIDGET)
    recording = forms.ModelChoiceField(
        Recording.objects.all(), to_field_name="public_id", required=False, widget=forms.HiddenInput
    )

    def find_entries(self) -> QuerySet[AuditEntry]:
        if not self.is_valid():
            return AuditEntry.objects.none()
        lookups = {name: value for name, value in self.cleaned_data.items() if value}
        if date := lookups.pop("first_date", None):
            lookups["created_at__gte"] = datetime.datetime.combine(date, datetime.time.min, datetime.UTC)
        if date := lookups.pop("last_date", None):
            lookups["created_at__lte"] = datetime.datetime.combine(date, datetime.time.max, datetime.UTC)
        return AuditEntry.objects.filter(**lookups).order_by("-pk")


@require_role(Role.LIBRARIAN)
@require_safe
def show_audit_log(request: StaffRequest) -> HttpResponse:
    form = AuditFilterForm(request.GET)
    actions = AuditEntry.objects.values_list("action", flat=True).distinct()
    choices = sorted(((action, format_action(action)) for action in actions), key=lambda choice: choice[1])
    form.fields["action"].widget.choices = [("", _("Any")), *choices]
    context = paginate_rows(request, form.find_entries().values_list("pk", flat=True))
    entries = AuditEntry.objects.filter(pk__in=list(context["page"])).order_by("-pk")
    return render(request, "staff/audit.html", context | {"form": form, "entries": describe_entries(entries)})


urlpatterns = [path("", show_audit_log, name="audit")]
