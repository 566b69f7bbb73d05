"""Requests, grants and revokes access to the content of catalog-only recordings."""

from collections.abc import Iterable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from ingest.access import VISITOR, get_visible_recordings
from ingest.errors import ArchiveError
from ingest.models import Access, AccessGrant, GrantStatus, Recording, User
from ingest.models.audit import record_action

DEFAULT_GRANT_DAYS = 14
MAX_GRANT_DAYS = 365


def get_requestable_recordings() -> QuerySet[Recording]:
    return get_visible_recordings(VISITOR).filter(access=Access.CATALOG_ONLY)


def get_active_grants(tokens: Iterable[str]) -> QuerySet[AccessGrant]:
    """A link has no effect while its recording is private, embargoed or deleted."""
    return AccessGrant.objects.filter(
        token__in=tokens,
        status=GrantStatus.GRANTED,
        expires_at__gt=timezone.now(),
        recording__in=get_visible_recordings(VISITOR),
    )


def get_pending_requests() -> QuerySet[AccessGrant]:
    return AccessGrant.objects.filter(status=GrantStatus.REQUESTED, recording__deleted_at=None)


def request_access(recording: Recording, name: str, contact: str, purpose: str) -> AccessGrant:
    _require_catalog_only(recording)
    return AccessGrant.objects.create(recording=recording, name=name, contact=contact, purpose=purpose)


@transaction.atomic
def grant_access(grant: AccessGrant, day_count: int, user: User | None) -> None:
    """Activate the link of a request, or of an unsaved `grant` that nobody requested."""
    _require_catalog_only(grant.recording)
    if grant.status != GrantStatus.REQUESTED:
        raise ArchiveError(_("This request has already been answered."))
    if not 1 <= day_count <= MAX_GRANT_DAYS:
        raise ArchiveError(_("A link lasts from 1 to %(count)s days.") % {"count": MAX_GRANT_DAYS})
    grant.status, grant.expires_at = GrantStatus.GRANTED, timezone.now() + timedelta(days=day_count)
    grant.save()
    record_action(user, "grant_access", grant.recording, name=grant.name, day_count=day_count)


@transaction.atomic
def withdraw_grant(grant: AccessGrant, user: User | None) -> None:
    """Decline a request, or revoke a link."""
    if grant.status == GrantStatus.REQUESTED:
        grant.status, action = GrantStatus.DECLINED, "decline_access"
    elif grant.status == GrantStatus.GRANTED:
        grant.status, action = GrantStatus.REVOKED, "revoke_access"
    else:
        return
    grant.save(update_fields=["status"])
    record_action(user, action, grant.recording, name=grant.name)


def _require_catalog_only(recording: Recording) -> None:
    if not get_requestable_recordings().filter(pk=recording.pk).exists():
        raise ArchiveError(_("Access links are for catalog-only recordings."))
