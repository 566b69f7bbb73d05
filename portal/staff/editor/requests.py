"""Reads the recording and the times that a request to the editor names."""

import re
from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from django.http import QueryDict
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext_lazy as _

from ingest.access import get_correctable_recordings
from ingest.formats.word_times import MAX_TIME
from ingest.models import Recording
from portal.durations import format_clock_time
from portal.staff.permissions import StaffRequest

# Seconds, M:SS or H:MM:SS, with a fraction after a point, a comma or an Arabic decimal separator.
CLOCK_TIME = re.compile(r"(?:(?:(\d{1,3}):)?(\d{1,4}):)?(\d{1,7})(?:[.,٫](\d{1,9}))?")


class ClockTimeField(forms.CharField):
    """Its value is in seconds."""

    def prepare_value(self, value: Any) -> Any:
        return format_precise_time(value) if isinstance(value, float) else value

    def clean(self, value: Any) -> float:
        match = CLOCK_TIME.fullmatch(super().clean(value))
        if not match:
            raise forms.ValidationError(_("Enter a time such as 12:34.5."))
        hours, minutes, seconds, fraction = match.groups("0")
        return round(3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}"), 3)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return {"dir": "ltr", "autocomplete": "off"}


def format_precise_time(seconds: float) -> str:
    whole_seconds, hundredths = divmod(round(seconds * 100), 100)
    return f"{format_clock_time(whole_seconds)}.{hundredths:02d}"


def get_recording(request: StaffRequest, public_id: str) -> Recording:
    return get_object_or_404(get_correctable_recordings(request.user), public_id=public_id)


def read_number(parameters: QueryDict, name: str, default: float = 0.0, maximum: float = MAX_TIME) -> float:
    try:
        value = float(parameters.get(name) or default)
    except ValueError:
        value = -1.0
    if not 0 <= value <= maximum:
        raise BadRequest(f"{name} must be a number from 0 to {maximum}")
    return value


def read_id(parameters: QueryDict, name: str) -> int:
    """Return 0, which no row has, if the parameter is missing."""
    return int(read_number(parameters, name, maximum=2**53))
