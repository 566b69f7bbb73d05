"""Restricts staff views to roles."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase

from ingest.models import Role, User

View = Callable[..., HttpResponseBase]


class StaffRequest(HttpRequest):
    """The type of a request that has passed require_role."""

    user: User


def require_role(role: Role) -> Callable[[View], View]:
    def decorate_view(view: View) -> View:
        @wraps(view)
        def check_role(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not isinstance(request.user, User):
                return redirect_to_login(request.get_full_path())
            if not request.user.has_role(role):
                raise PermissionDenied
            response = view(request, *args, **kwargs)
            if response.get("Content-Type", "").startswith("text/html"):
                # The Back button must not show a staff page after logout on a shared computer.
                response["Cache-Control"] = "no-store"
            return response

        return check_role

    return decorate_view
