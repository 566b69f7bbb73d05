"""Summarizes a file's findings in one line."""

from collections.abc import Sequence

from ingest.quality.findings import Finding


def summarize_findings(findings: Sequence[Finding]) -> str:
    parts = []
    for kind in dict.fromkeys(finding.kind for finding in findings):
        first, *others = (finding for finding in findings if finding.kind == kind)
        detail = f"{len(others) + 1} times" if others else first.detail
        parts.append(f"{first.label.lower()} ({detail})" if detail else first.label.lower())
    return ", ".join(parts)
