"""Identifies the viewer of a request, for the access rule."""

from dataclasses import replace

from django.http import HttpRequest

from ingest.access import OPERATOR, VISITOR, Viewer
from ingest.administration.grants import get_active_grants
from ingest.models import AccessGrant, User

GRANT_SESSION_KEY = "grant_tokens"


def get_viewer(request: HttpRequest) -> Viewer:
    """Each call reads the grants again, so a long response can notice that one was revoked."""
    if isinstance(request.user, User) and request.user.is_librarian:
        return OPERATOR
    if tokens := request.session.get(GRANT_SESSION_KEY):
        recording_ids = get_active_grants(tokens).values_list("recording_id", flat=True)
        return replace(VISITOR, granted_ids=tuple(sorted(set(recording_ids))))
    return VISITOR


def remember_grant(request: HttpRequest, grant: AccessGrant) -> None:
    tokens = [*request.session.get(GRANT_SESSION_KEY, []), grant.token]
    request.session[GRANT_SESSION_KEY] = list(get_active_grants(tokens).values_list("token", flat=True))
    request.session.cycle_key()
