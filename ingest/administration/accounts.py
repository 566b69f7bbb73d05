"""Creates and changes staff accounts. An account is never deleted, because revisions name it."""

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from ingest.errors import ArchiveError
from ingest.models import Role, User
from ingest.models.audit import record_action

AUDITED_FIELDS = ("username", "first_name", "role", "is_active")


def get_setup_token() -> str | None:
    """Return the secret of the set-up link, or None once an active account exists.

    A restored archive has inactive accounts, for the authors of its revisions.
    """
    if User.objects.filter(is_active=True).exists():
        return None
    return salted_hmac("ingest.administration.accounts.setup", "", algorithm="sha256").hexdigest()[:32]


def is_setup_token(token: str) -> bool:
    expected_token = get_setup_token()
    return expected_token is not None and constant_time_compare(token, expected_token)


@transaction.atomic
def create_first_administrator(account: User) -> None:
    if get_setup_token() is None:
        raise ArchiveError(_("The set-up link has already been used."))
    account.role = Role.ADMINISTRATOR
    account.save()
    record_action(account, "create_account", account=account.username, role=account.role)


@transaction.atomic
def save_account(account: User, user: User | None) -> None:
    """A new account has no password until its owner follows a password link."""
    previous = User.objects.filter(pk=account.pk).values(*AUDITED_FIELDS).first()
    if previous is None:
        account.set_unusable_password()
        account.save()
        record_action(user, "create_account", account=account.username, role=account.role)
        return
    account.save(update_fields=AUDITED_FIELDS)
    administrators = User.objects.filter(role=Role.ADMINISTRATOR, is_active=True)
    if previous["role"] == Role.ADMINISTRATOR and not administrators.exists():
        raise ArchiveError(_("The archive needs at least one active administrator."))
    changes = {
        name: [value, getattr(account, name)]
        for name, value in previous.items()
        if value != getattr(account, name)
    }
    if changes:
        record_action(user, "change_account", account=account.username, changes=changes)


@transaction.atomic
def set_password(account: User, password: str | None, user: User | None) -> None:
    """End the account's sessions and invalidate its password links.

    None leaves it without a password, and revokes its API tokens too.
    """
    if password is None:
        account.api_tokens.all().delete()
    account.set_password(password)
    account.save(update_fields=["password"])
    record_action(user, "change_password" if password else "reset_password", account=account.username)


def resolve_account(username: str | None) -> User:
    """Return the active account with `username`, or the only active administrator for None."""
    accounts = User.objects.filter(is_active=True).order_by("username")
    matches = accounts.filter(username=username) if username else accounts.filter(role=Role.ADMINISTRATOR)
    if len(matches) == 1:
        return matches[0]
    if not accounts:
        raise ArchiveError("the archive has no account yet; `raadi serve` prints a set-up link")
    listing = ", ".join(f"{account.username} ({account.role})" for account in accounts)
    raise ArchiveError(f"USERNAME must be one of the active accounts: {listing}")
