"""The template tags of the staff pages."""

from contextlib import suppress
from typing import Any

from django import template
from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse
from django.utils.translation import gettext_lazy as _

from ingest.models import Role, User

NAVIGATION = [
    ("staff:dashboard", _("Dashboard"), Role.LIBRARIAN),
    ("staff:recordings", _("Recordings"), Role.LIBRARIAN),
    ("staff:upload", _("Upload"), Role.LIBRARIAN),
    ("staff:jobs", _("Jobs"), Role.LIBRARIAN),
    ("staff:review", _("Review"), Role.LIBRARIAN),
    ("staff:assignments", _("My assignments"), Role.TRANSCRIBER),
    ("staff:grants", _("Requests"), Role.LIBRARIAN),
    ("staff:collections", _("Collections and terms"), Role.LIBRARIAN),
    ("staff:vocabulary", _("Vocabulary"), Role.LIBRARIAN),
    ("staff:audit", _("Audit log"), Role.LIBRARIAN),
    ("staff:users", _("Accounts"), Role.ADMINISTRATOR),
    ("staff:site_settings", _("Settings"), Role.ADMINISTRATOR),
]

register = template.Library()
register.simple_tag(get_messages, name="get_messages")


@register.simple_tag(name="get_navigation")
def build_navigation(request: HttpRequest) -> list[dict[str, Any]]:
    links: list[dict[str, Any]] = []
    for name, label, role in NAVIGATION:
        if isinstance(request.user, User) and request.user.has_role(role):
            with suppress(NoReverseMatch):
                url = reverse(name)
                links.append({"url": url, "label": label, "is_current": request.path.startswith(url)})
    return links
