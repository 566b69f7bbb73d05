"""Reads and writes the time ranges in links, in the normal play time of W3C Media Fragments."""

import re
from typing import NamedTuple

from portal.durations import format_clock_time

TIME_PATTERN = re.compile(r"(?:\d{1,6}:){0,2}\d{1,9}(?:\.\d*)?")


class TimeRange(NamedTuple):
    start: float
    end: float | None = None

    def __str__(self) -> str:
        return ",".join(format_seconds(time) for time in self if time is not None)

    @property
    def label(self) -> str:
        return "–".join(format_clock_time(time) for time in self if time is not None)

    @property
    def duration(self) -> float | None:
        return None if self.end is None else self.end - self.start


def parse_time(text: str) -> float | None:
    """Return the seconds in "75.5", "1:15.5" or "0:01:15.5"; None for other text."""
    if not TIME_PATTERN.fullmatch(text := text.strip()):
        return None
    return sum(float(part) * 60**power for power, part in enumerate(reversed(text.split(":"))))


def parse_time_range(text: str, duration: float) -> TimeRange | None:
    """Read "START", "START,END" or ",END". Return None unless the range begins within `duration`."""
    start_text, separator, end_text = text.removeprefix("npt:").partition(",")
    start = parse_time(start_text) if start_text or not separator else 0.0
    if start is None or start >= duration:
        return None
    if not separator:
        return TimeRange(start)
    end = parse_time(end_text)
    return TimeRange(start, min(end, duration)) if end is not None and end > start else None


def format_seconds(seconds: float) -> str:
    return f"{seconds:.2f}".rstrip("0").rstrip(".")


def format_precise_time(seconds: float) -> str:
    """Return a clock time with hundredths where they are not zero, such as 1:15.5."""
    whole_seconds, hundredths = divmod(round(seconds * 100), 100)
    return format_clock_time(whole_seconds) + format_seconds(hundredths / 100)[1:]
