"""Reads and writes untimed text: one segment per line, with optional speaker labels."""

import re
from collections import Counter
from collections.abc import Sequence

from asr.transcript import Segment
from ingest.errors import TranscriptError
from ingest.formats.document import Document, clean_text

SPEAKER_LABEL = re.compile(r"([^\W\d][\w.'’#-]*(?: [\w.'’#-]+){0,3}) ?:(?: |\Z)")


def parse_plain_text(text: str) -> Document:
    """Return a segment per line, at time 0. A speaker label applies until the next one."""
    if "\0" in text.rstrip("\0"):
        raise TranscriptError("the file is binary, not text")
    text = clean_text(text)
    lines = text.splitlines()
    labels = [SPEAKER_LABEL.match(line) for line in lines]
    counts = Counter(label[1] for label in labels if label)
    # A colon also introduces a quotation or a list, so a single mixed-case label is taken for speech.
    is_dialogue = len(lines) > 1 and all(labels)
    speakers = {
        name
        for name, count in counts.items()
        if name.isupper() or ((count > 1 or is_dialogue) and not any(word.islower() for word in name.split()))
    }
    segments = []
    speaker = None
    for line, label in zip(lines, labels, strict=True):
        if label and label[1] in speakers:
            speaker, line = label[1], line[label.end() :]
        if line:
            segments.append(Segment(0.0, 0.0, line, "", speaker=speaker))
    return Document(untimed_lines=segments, untimed_text=text + "\n")


def write_plain_text(segments: Sequence[Segment]) -> str:
    return "".join(
        f"{segment.speaker}: {segment.text}\n" if segment.speaker else f"{segment.text}\n"
        for segment in segments
        if segment.text
    )
