"""Creates and revokes API tokens."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_POST

from ingest.administration import tokens
from ingest.errors import ArchiveError
from ingest.models import Role
from portal.staff.permissions import StaffRequest, require_role


class TokenForm(forms.Form):
    name = forms.CharField(
        label=_("Name"), max_length=tokens.MAX_NAME_LENGTH, help_text=_("The program that will use it.")
    )


@require_role(Role.TRANSCRIBER)
@require_http_methods(["GET", "HEAD", "POST"])
def list_tokens(request: StaffRequest) -> HttpResponse:
    """A new secret is shown in the response to the POST: a redirect would have to store it."""
    form, secret = TokenForm(request.POST or None), ""
    if form.is_valid():
        try:
            secret = tokens.create_token(request.user, form.cleaned_data["name"], request.user)
            form = TokenForm()
        except ArchiveError as error:
            form.add_error("name", str(error))
    context = {"form": form, "secret": secret, "tokens": tokens.get_revocable_tokens(request.user)}
    return render(request, "staff/tokens.html", context)


@require_role(Role.TRANSCRIBER)
@require_POST
def revoke_token(request: StaffRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(tokens.get_revocable_tokens(request.user), pk=token_id)
    tokens.revoke_token(token, request.user)
    messages.success(request, _("The token is revoked."))
    return redirect("staff:tokens")


urlpatterns = [
    path("", list_tokens, name="tokens"),
    path("<int:token_id>/revoke/", revoke_token, name="token_revoke"),
]
