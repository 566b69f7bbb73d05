"""Logging in and out, the first account, and passwords."""

import math
from typing import Any

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import AuthenticationForm, BaseUserCreationForm, PasswordChangeForm
from django.contrib.auth.tokens import default_token_generator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils.encoding import force_bytes
from django.utils.http import urlsafe_base64_encode
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext
from django.views.decorators.cache import never_cache

from ingest.administration import accounts
from ingest.errors import ArchiveError
from ingest.models import Role, User
from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address, refund_rate_limit
from portal.staff.permissions import StaffRequest, require_role

# Failed logins. One address cannot reach ACCOUNT_LIMIT alone, so it cannot lock the owner out.
ACCOUNT_ADDRESS_LIMIT = RateLimit("login-account-address", max_count=5, period=5 * 60)
ADDRESS_LIMIT = RateLimit("login-address", max_count=30, period=15 * 60)
ACCOUNT_LIMIT = RateLimit("login-account", max_count=100, period=60 * 60)


class LoginView(auth_views.LoginView):
    template_name = "staff/accounts/login.html"
    extra_context = {"heading": _("Log in"), "submit_label": _("Log in")}

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(needs_setup=accounts.get_setup_token() is not None, **kwargs)

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form = self.get_form()
        # The field's own normalization, so that equivalent spellings share one counter.
        username = form.fields["username"].to_python(request.POST.get("username"))
        address = get_client_address(request)
        limits = {
            ACCOUNT_ADDRESS_LIMIT: f"{address} {username}",
            ADDRESS_LIMIT: address,
            ACCOUNT_LIMIT: str(username),
        }
        # Counting before the password check bounds concurrent attempts too.
        for limit, key in limits.items():
            if retry_delay := consume_rate_limit(limit, key):
                return self._refuse_attempt(retry_delay)
        if not form.is_valid():
            return self.form_invalid(form)
        for limit, key in limits.items():
            refund_rate_limit(limit, key)
        return self.form_valid(form)

    def _refuse_attempt(self, retry_delay: int) -> HttpResponse:
        minute_count = math.ceil(retry_delay / 60)
        message = ngettext(
            "Too many failed logins. Try again in %(count)s minute.",
            "Too many failed logins. Try again in %(count)s minutes.",
            minute_count,
        )
        messages.error(self.request, message % {"count": minute_count})
        # An unbound form: rendering the bound one would check the password.
        context = self.get_context_data(form=AuthenticationForm(self.request))
        return self.render_to_response(context, status=429, headers={"Retry-After": str(retry_delay)})


class PasswordLinkView(auth_views.PasswordResetConfirmView):
    template_name = "staff/accounts/password_link.html"
    extra_context = {"heading": _("Choose your password"), "submit_label": _("Save and log in")}

    def form_valid(self, form: Any) -> HttpResponse:
        accounts.set_password(form.user, form.cleaned_data["new_password1"], form.user)
        login(self.request, form.user)
        return redirect("staff:home")

    def get_user(self, uidb64: str) -> Any:
        user = super().get_user(uidb64)
        return user if user and user.is_active else None


class SetupForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username"]


def build_password_path(account: User) -> str:
    """The link works once, within settings.PASSWORD_RESET_TIMEOUT."""
    arguments = [urlsafe_base64_encode(force_bytes(account.pk)), default_token_generator.make_token(account)]
    return reverse("staff:password_link", args=arguments)


def print_setup_link(origin: str) -> None:
    if token := accounts.get_setup_token():
        url = origin + reverse("staff:setup", args=[token])
        print(f"Create the administrator's account at this one-time link: {url}", flush=True)


@never_cache
def set_up_archive(request: HttpRequest, token: str) -> HttpResponse:
    if not accounts.is_setup_token(token):
        messages.error(request, _("This set-up link is wrong or has already been used."))
        return redirect("staff:login")
    form = SetupForm(request.POST or None)
    if form.is_valid():
        account = form.save(commit=False)
        try:
            accounts.create_first_administrator(account)
        except ArchiveError as error:
            raise Http404 from error
        login(request, account)
        return redirect("staff:home")
    context = {
        "form": form,
        "heading": _("Set up your archive"),
        "introduction": _("Create the administrator's account. You can add your colleagues afterwards."),
        "submit_label": _("Create account"),
    }
    return render(request, "staff/form.html", context)


@require_role(Role.TRANSCRIBER)
def change_password(request: StaffRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST or None)
    if form.is_valid():
        accounts.set_password(request.user, form.cleaned_data["new_password1"], request.user)
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password is changed."))
        return redirect("staff:home")
    context = {"form": form, "heading": _("Change password"), "submit_label": _("Change password")}
    return render(request, "staff/form.html", context)


@require_role(Role.TRANSCRIBER)
def open_home(request: StaffRequest) -> HttpResponse:
    return redirect("staff:dashboard" if request.user.is_librarian else "staff:assignments")


urlpatterns = [
    path("", open_home, name="home"),
    path("login/", LoginView.as_view(), name="login"),
    path("logout/", auth_views.LogoutView.as_view(), name="logout"),
    path("setup/<slug:token>/", set_up_archive, name="setup"),
    path("password/", change_password, name="password_change"),
    path("password/<uidb64>/<token>/", PasswordLinkView.as_view(), name="password_link"),
]
