"""The administrator's pages for staff accounts."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST, require_safe

from ingest.administration import accounts
from ingest.errors import ArchiveError
from ingest.models import Role, User
from portal.staff.login import build_password_path
from portal.staff.permissions import StaffRequest, require_role


class AccountForm(forms.ModelForm):
    class Meta:
        model = User
        fields = accounts.AUDITED_FIELDS
        labels = {"first_name": _("Full name"), "is_active": _("May log in")}
        help_texts = {
            "username": _("Letters and digits, without spaces."),
            "role": _(
                "A transcriber corrects assigned recordings only. A librarian manages every recording. "
                "An administrator also manages accounts and settings."
            ),
            "is_active": "",
        }


@require_role(Role.ADMINISTRATOR)
@require_safe
def list_accounts(request: StaffRequest) -> HttpResponse:
    return render(
        request, "staff/accounts/list.html", {"accounts": User.objects.order_by("-is_active", "username")}
    )


@require_role(Role.ADMINISTRATOR)
def edit_account(request: StaffRequest, account_id: int | None = None) -> HttpResponse:
    account = get_object_or_404(User, pk=account_id) if account_id is not None else None
    context = {"account": account, "heading": str(account or _("Add an account")), "submit_label": _("Save")}
    form = AccountForm(request.POST or None, instance=account)
    if form.is_valid():
        try:
            accounts.save_account(form.instance, request.user)
        except ArchiveError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The account is saved."))
            return redirect("staff:users") if account else redirect("staff:user", form.instance.pk)
    if account and account.is_active and not account.has_usable_password():
        context["password_path"] = build_password_path(account)
    return render(request, "staff/accounts/edit.html", context | {"form": form})


@require_role(Role.ADMINISTRATOR)
@require_POST
def reset_password(request: StaffRequest, account_id: int) -> HttpResponse:
    account = get_object_or_404(User.objects.exclude(pk=request.user.pk), pk=account_id)
    accounts.set_password(account, None, request.user)
    return redirect("staff:user", account.pk)


urlpatterns = [
    path("", list_accounts, name="users"),
    path("new/", edit_account, name="user_new"),
    path("<int:account_id>/", edit_account, name="user"),
    path("<int:account_id>/reset/", reset_password, name="user_reset"),
]
