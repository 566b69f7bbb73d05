"""Identifies the viewer of a request, for the access rule."""

from django.http import HttpRequest

from ingest.access import OPERATOR, VISITOR, Viewer
from ingest.models import Role, User


def get_viewer(request: HttpRequest) -> Viewer:
    is_librarian = isinstance(request.user, User) and request.user.has_role(Role.LIBRARIAN)
    return OPERATOR if is_librarian else VISITOR
