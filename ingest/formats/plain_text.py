"""Writes a transcript as plain text, one segment per line."""

from collections.abc import Sequence

from asr.transcript import Segment


def write_plain_text(segments: Sequence[Segment]) -> str:
    return "".join(
        f"{segment.speaker}: {segment.text}\n" if segment.speaker else f"{segment.text}\n"
        for segment in segments
        if segment.text
    )
