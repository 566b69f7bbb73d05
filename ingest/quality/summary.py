"""Presents a file's findings: in one line, and as JSON."""

from collections.abc import Sequence
from typing import Any

from ingest.models import Master
from ingest.quality.findings import Finding


def serialize_report(master: Master) -> dict[str, Any]:
    """`start` is the file's position in its recording. The times of findings are those in the file."""
    fields = ("start", "duration", "sample_rate", "channel_count", "loudness", "is_offline", "findings")
    return {
        "recording": master.recording.public_id,
        "name": master.original_name,
        **{name: getattr(master, name) for name in fields},
    }


def summarize_findings(findings: Sequence[Finding]) -> str:
    parts = []
    for kind in dict.fromkeys(finding.kind for finding in findings):
        first, *others = (finding for finding in findings if finding.kind == kind)
        detail = f"{len(others) + 1} times" if others else first.detail
        parts.append(f"{first.label.lower()} ({detail})" if detail else first.label.lower())
    return ", ".join(parts)
