"""The visitor's side of catalog-only access: the request form and the link that a librarian sends back."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from ingest.administration import grants
from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address
from portal.viewers import remember_grant

REQUEST_LIMIT = RateLimit("access-request", max_count=20, period=60 * 60)


class AccessRequestForm(forms.Form):
    name = forms.CharField(label=_("Your name"), max_length=200)
    contact = forms.CharField(label=_("Email address or phone number"), max_length=200)
    purpose = forms.CharField(
        label=_("How will you use the recording?"),
        max_length=2000,
        required=False,
        widget=forms.Textarea({"rows": 4}),
    )


def request_access(request: HttpRequest, public_id: str) -> HttpResponse:
    recording = get_object_or_404(grants.get_requestable_recordings(), public_id=public_id)
    form = AccessRequestForm(request.POST or None)
    context = {"recording": recording, "form": form, "is_sent": "sent" in request.GET}
    if not form.is_valid():
        return render(request, "access/request.html", context)
    if retry_delay := consume_rate_limit(REQUEST_LIMIT, get_client_address(request)):
        form.add_error(None, _("Too many requests came from your network. Try again in an hour."))
        response = render(request, "access/request.html", context, status=429)
        response["Retry-After"] = retry_delay
        return response
    grants.request_access(recording, **form.cleaned_data)
    return redirect(f"{request.path}?sent")


@require_safe
def open_grant_link(request: HttpRequest, token: str) -> HttpResponse:
    grant = grants.get_active_grants([token]).first()
    if grant is None:
        return render(request, "access/expired.html", status=404)
    remember_grant(request, grant)
    return redirect("recording", grant.recording.public_id)


urlpatterns = [
    path("recordings/<slug:public_id>/request/", request_access, name="request_access"),
    path("access/<slug:token>/", open_grant_link, name="grant_link"),
]
