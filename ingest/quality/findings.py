"""The faults that a quality report lists."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy


class FindingKind(models.TextChoices):
    CLIPPING = "clipping", gettext_lazy("Clipping")
    DROPOUT = "dropout", gettext_lazy("Dropout")
    HUM = "hum", gettext_lazy("Mains hum")
    SILENCE = "silence", gettext_lazy("Long silence")
    DEAD_CHANNEL = "dead_channel", gettext_lazy("Dead channel")
    INVERTED_CHANNEL = "inverted_channel", gettext_lazy("Inverted channel")
    LOW_BANDWIDTH = "low_bandwidth", gettext_lazy("Low bandwidth")
    DAMAGE = "damage", gettext_lazy("Unreadable data")
    TRUNCATION = "truncation", gettext_lazy("Truncation")


@dataclass(frozen=True, slots=True)
class Finding:
    kind: str
    start: float
    end: float
    value: float | None = None  # Hertz, a channel number from 1, or the declared seconds; see `detail`.
    file_start: float = 0.0  # The file's position in its recording, which is not stored with a finding.

    @property
    def recording_time(self) -> float:
        return self.file_start + self.start

    def to_dict(self) -> dict[str, str | float | None]:
        return {"kind": str(self.kind), "start": self.start, "end": self.end, "value": self.value}

    @property
    def label(self) -> str:
        return str(FindingKind(self.kind).label)

    @property
    def detail(self) -> str:
        templates = {
            FindingKind.HUM.value: _("%(value).0f Hz"),
            FindingKind.DEAD_CHANNEL.value: _("channel %(value).0f"),
            FindingKind.INVERTED_CHANNEL.value: _("channel %(value).0f"),
            FindingKind.LOW_BANDWIDTH.value: _("little above %(value).0f Hz"),
            FindingKind.TRUNCATION.value: _("the header declares %(value).1f s"),
        }
        return templates.get(self.kind, "") % {"value": self.value}


def merge_findings(findings: Iterable[Finding], max_gap: float) -> list[Finding]:
    """Join findings of one kind and value that are at most `max_gap` seconds apart."""
    merged: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: (finding.kind, finding.value or 0, finding.start)):
        last = merged[-1] if merged else None
        if (
            last
            and (last.kind, last.value) == (finding.kind, finding.value)
            and finding.start - last.end <= max_gap
        ):
            merged[-1] = replace(last, end=max(last.end, finding.end))
        else:
            merged.append(finding)
    return merged
