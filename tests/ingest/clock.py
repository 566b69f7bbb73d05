"""Replaces Django's current time."""

import datetime

from django.utils import timezone


class Clock:
    def __init__(self, monkeypatch):
        self.time = datetime.datetime(2020, 3, 1, 12, tzinfo=datetime.UTC)
        monkeypatch.setattr(timezone, "now", lambda: self.time)

    def advance_time(self, days=0, seconds=5):
        self.time += datetime.timedelta(days=days, seconds=seconds)
        return self.time
