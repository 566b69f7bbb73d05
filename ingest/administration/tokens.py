"""Creates, checks and revokes API tokens."""

import hashlib
import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from ingest.errors import ArchiveError
from ingest.models import ApiToken, Role, User
from ingest.models.audit import record_action
from ingest.transcripts.text_limits import clean_text

SECRET_PREFIX = "raadi_"  # Lets a secret scanner recognize a leaked token.
MAX_NAME_LENGTH = 100


@transaction.atomic
def create_token(account: User, name: str, user: User | None) -> str:
    """Return the secret, which cannot be read again."""
    if not (name := clean_text(name, MAX_NAME_LENGTH)):
        raise ArchiveError(_("Enter a name."))
    secret = SECRET_PREFIX + secrets.token_urlsafe(32)
    account.api_tokens.create(name=name, checksum=_hash_secret(secret))
    record_action(user, "create_token", account=account.username, name=name)
    return secret


def find_token_account(secret: str) -> User | None:
    return User.objects.filter(api_tokens__checksum=_hash_secret(secret), is_active=True).first()


def get_revocable_tokens(user: User | None) -> QuerySet[ApiToken]:
    """An administrator and the command line (None) manage every account's tokens."""
    tokens = ApiToken.objects.select_related("user").order_by("pk")
    return tokens if user is None or user.has_role(Role.ADMINISTRATOR) else tokens.filter(user=user)


@transaction.atomic
def revoke_token(token: ApiToken, user: User | None) -> None:
    token.delete()
    record_action(user, "revoke_token", account=token.user.username, name=token.name)


def _hash_secret(secret: str) -> str:
    """256 random bits cannot be guessed, so the hash needs no salt or key stretching."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
