"""Answers visitors' requests for catalog-only recordings, and creates and revokes access links."""

from django import forms
from django.contrib import messages
from django.db.models import Case, When
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from ingest.administration import grants
from ingest.errors import ArchiveError
from ingest.models import AccessGrant, GrantStatus, Role
from portal.staff.pagination import paginate_rows
from portal.staff.permissions import StaffRequest, require_role


class GrantForm(forms.Form):
    name = forms.CharField(label=_("For whom"), max_length=200)
    day_count = forms.IntegerField(
        label=_("Days until the link expires"),
        min_value=1,
        max_value=grants.MAX_GRANT_DAYS,
        initial=grants.DEFAULT_GRANT_DAYS,
    )


@require_role(Role.LIBRARIAN)
@require_safe
def list_grants(request: StaffRequest) -> HttpResponse:
    requests_first = Case(When(status=GrantStatus.REQUESTED, then=0), default=1)
    rows = AccessGrant.objects.filter(recording__deleted_at=None).select_related("recording")
    return render(request, "staff/grants.html", paginate_rows(request, rows.order_by(requests_first, "-pk")))


@require_role(Role.LIBRARIAN)
def answer_request(request: StaffRequest, grant_id: int) -> HttpResponse:
    return _show_grant(request, get_object_or_404(AccessGrant, pk=grant_id))


@require_role(Role.LIBRARIAN)
def create_grant(request: StaffRequest, public_id: str) -> HttpResponse:
    recording = get_object_or_404(grants.get_requestable_recordings(), public_id=public_id)
    return _show_grant(request, AccessGrant(recording=recording))


@require_role(Role.LIBRARIAN)
@require_POST
def withdraw_grant(request: StaffRequest, grant_id: int) -> HttpResponse:
    grant = get_object_or_404(AccessGrant, pk=grant_id)
    grants.withdraw_grant(grant, request.user)
    is_revoked = grant.status == GrantStatus.REVOKED
    messages.success(request, _("The link is revoked.") if is_revoked else _("The request is declined."))
    return redirect("staff:grants")


def _show_grant(request: StaffRequest, grant: AccessGrant) -> HttpResponse:
    form = GrantForm(request.POST or None, initial={"name": grant.name})
    form.fields["name"].disabled = grant.pk is not None
    if form.is_valid():
        grant.name = form.cleaned_data["name"]
        try:
            grants.grant_access(grant, form.cleaned_data["day_count"], request.user)
        except ArchiveError as error:
            messages.error(request, str(error))
        else:
            return redirect("staff:grant", grant.pk)
    return render(request, "staff/grant.html", {"grant": grant, "form": form})


urlpatterns = [
    path("", list_grants, name="grants"),
    path("new/<slug:public_id>/", create_grant, name="grant_new"),
    path("<int:grant_id>/", answer_request, name="grant"),
    path("<int:grant_id>/withdraw/", withdraw_grant, name="grant_withdraw"),
]
