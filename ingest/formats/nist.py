"""Reads and writes NIST's line formats: CTM (a word per line) and STM (a segment per line)."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath

from asr.transcript import Segment
from ingest.errors import TranscriptError
from ingest.formats.document import build_segment, clean_name, clean_text
from ingest.formats.word_times import parse_seconds

CTM_FIELDS = ("recording", "channel", "start", "duration", "word")
STM_FIELDS = ("recording", "channel", "speaker", "start", "end")
UNKNOWN_SPEAKER = "unknown"
ALTERNATIVE_MARKERS = ("<ALT_BEGIN>", "<ALT>", "<ALT_END>")
EXCLUDED_REGION_TEXT = "ignore_time_segment_in_scoring"
# "{ um / uh / @ }" lists acceptable readings, of which @ is the empty one.
ALTERNATION = re.compile(r"\{ ([^{}/]*+)/[^{}]*+\}")
WORD_TAGS = re.compile(r"(?<=[^\s\\]);\S+")


def parse_ctm(text: str) -> dict[str, list[Segment]]:
    """Return a segment per word, by recording. Without a speaker field, channels stand for speakers."""
    rows = list(_split_rows(text, CTM_FIELDS))
    has_channels = len({fields[1] for _, fields in rows}) > 1
    recordings = defaultdict(list)
    for location, (recording, channel, start_text, duration_text, word, *extra_fields) in rows:
        if word.upper() in ALTERNATIVE_MARKERS or word == "@":
            continue
        start = parse_seconds(start_text, location)
        end = start + parse_seconds(duration_text, location)
        speaker = extra_fields[2] if len(extra_fields) > 2 else channel if has_channels else UNKNOWN_SPEAKER
        segment = build_segment(start, end, _remove_tags(word), _parse_speaker(speaker), location)
        # The confidence field may be absent, "NA" or a log-likelihood.
        with suppress(IndexError, ValueError):
            if 0 <= (confidence := float(extra_fields[0])) <= 1:
                segment = replace(segment, words=(replace(segment.words[0], confidence=confidence),))
        recordings[recording].append(segment)
    return recordings


def parse_stm(text: str) -> dict[str, list[Segment]]:
    """Return the lines with text, by recording. An alternation gives its first reading."""
    recordings = defaultdict(list)
    for location, (recording, _, speaker, start_text, end_text, *words) in _split_rows(text, STM_FIELDS):
        start, end = parse_seconds(start_text, location), parse_seconds(end_text, location)
        if words and words[0].startswith("<") and words[0].endswith(">"):
            del words[0]
        line = ALTERNATION.sub(lambda match: match[1].replace("@", ""), " ".join(words))
        if line.strip() and line.lower() != EXCLUDED_REGION_TEXT:
            segment = build_segment(start, end, _remove_tags(line), _parse_speaker(speaker), location)
            recordings[recording].append(segment)
    return recordings


def write_ctm(segments: Sequence[Segment], media_name: str) -> str:
    recording = _format_field(PurePath(media_name).stem)
    words = [(word, segment.speaker) for segment in segments for word in segment.words if word.text]
    return "".join(
        f"{recording} 1 {word.start:.3f} {word.end - word.start:.3f} "
        f"{_escape_tags(_format_field(word.text))} {word.confidence:.3f}"
        f"{f' lex {_format_field(speaker)}' if speaker else ''}\n"
        for word, speaker in sorted(words, key=lambda item: item[0].start)
    )


def write_stm(segments: Sequence[Segment], media_name: str) -> str:
    recording = _format_field(PurePath(media_name).stem)
    return "".join(
        f"{recording} 1 {_format_field(segment.speaker)} {segment.start:.3f} {segment.end:.3f} <o> "
        f"{_escape_tags(clean_name(segment.text))}\n"
        for segment in segments
    )


def _split_rows(text: str, field_names: tuple[str, ...]) -> Iterator[tuple[str, list[str]]]:
    for number, line in enumerate(text.splitlines(), 1):
        fields = clean_text(line).split()
        if not fields or fields[0].startswith(";;"):
            continue
        if len(fields) < len(field_names):
            raise TranscriptError(f"line {number}: expected {', '.join(field_names)}; found {line[:60]!r}")
        yield f"line {number}", fields


def _parse_speaker(field: str) -> str | None:
    return None if field == UNKNOWN_SPEAKER else field


def _remove_tags(text: str) -> str:
    return WORD_TAGS.sub("", text).replace("\\;", ";")


def _escape_tags(text: str) -> str:
    return re.sub(r";(?=\S)", r"\\;", text) if WORD_TAGS.search(text) else text


def _format_field(text: str | None) -> str:
    return clean_name(text).replace(" ", "_") or UNKNOWN_SPEAKER
