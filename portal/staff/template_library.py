"""The template tags of the staff pages."""

import datetime
from typing import Any

from django import template
from django.conf import settings
from django.contrib.messages import get_messages
from django.http import HttpRequest
from django.urls import reverse
from django.utils.formats import number_format
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from ingest.models import Role, User

NAVIGATION = [
    ("staff:dashboard", _("Dashboard"), Role.LIBRARIAN),
    ("staff:recordings", _("Recordings"), Role.LIBRARIAN),
    ("staff:upload", _("Upload"), Role.LIBRARIAN),
    ("staff:catalog_import", _("Catalog"), Role.LIBRARIAN),
    ("staff:jobs", _("Jobs"), Role.LIBRARIAN),
    ("staff:review", _("Review"), Role.LIBRARIAN),
    ("staff:assignments", _("My assignments"), Role.TRANSCRIBER),
    ("staff:grants", _("Requests"), Role.LIBRARIAN),
    ("staff:collections", _("Collections and terms"), Role.LIBRARIAN),
    ("staff:vocabulary", _("Vocabulary"), Role.LIBRARIAN),
    ("staff:audit", _("Audit log"), Role.LIBRARIAN),
]

register = template.Library()
register.simple_tag(get_messages, name="get_messages")


@register.simple_tag(name="get_navigation")
def build_navigation(request: HttpRequest) -> list[dict[str, Any]]:
    links: list[dict[str, Any]] = []
    for name, label, role in NAVIGATION:
        if isinstance(request.user, User) and request.user.has_role(role):
            url = reverse(name)
            links.append({"url": url, "label": label, "is_current": request.path.startswith(url)})
    return links


@register.simple_tag(name="shareable_url")
def build_shareable_url(request: HttpRequest, path: str) -> str:
    """A librarian who works on the server itself must not hand out a loopback address."""
    return settings.PUBLIC_URL + path if settings.PUBLIC_URL else request.build_absolute_uri(path)


@register.filter(name="timestamp")
def format_timestamp(value: datetime.datetime) -> str:
    """static/js/staff/page.js rewrites the text in the browser's time zone."""
    text = value.astimezone(datetime.UTC).strftime("%Y-%m-%d %H:%M UTC")
    return format_html(
        '<time datetime="{}" dir="ltr" data-localize>{}</time>', value.isoformat(timespec="seconds"), text
    )


@register.filter(name="count")
def format_count(value: float) -> str:
    return number_format(round(value), force_grouping=True)


@register.filter(name="hours")
def format_hours(seconds: float) -> str:
    hour_count, minute_count = divmod(round(seconds / 60), 60)
    if hour_count >= 100:
        return _("%(hours)s h") % {"hours": format_count(seconds / 3600)}
    if hour_count:
        return _("%(hours)s h %(minutes)s min") % {"hours": hour_count, "minutes": minute_count}
    return _("%(minutes)s min") % {"minutes": max(minute_count, int(seconds > 0))}
