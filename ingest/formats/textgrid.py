"""Reads Praat's TextGrid in the long and short text formats, and writes the long one.

Both formats are one sequence of numbers, quoted strings and flags, in which other text is a comment.
"""

import re
from collections.abc import Sequence

from asr.transcript import Segment
from ingest.errors import TranscriptError
from ingest.formats.document import build_segment
from ingest.formats.tiers import (
    DEFAULT_TIER_NAME,
    WORD_TIER_SUFFIX,
    Interval,
    build_tiers,
    flatten_tiers,
    get_tier_speaker,
)

TOKEN = re.compile(
    r'"(?P<string>(?:[^"]++|"")*+)"|![^\r\n]*|(?<![^\s=])(?P<number>[-+]?\d++\.?\d*+(?:[eE][-+]?\d++)?)(?!\S)'
)


class _TokenReader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = (match for match in TOKEN.finditer(text) if match.lastgroup)

    def read_string(self) -> str:
        return self._read_token("string").replace('""', '"')

    def read_number(self) -> float:
        return float(self._read_token("number"))

    def read_count(self) -> int:
        # Every item takes a character at least, so a larger count fails at the end of the text.
        return int(min(max(self.read_number(), 0), len(self._text)))

    def check_end(self) -> None:
        if next(self._tokens, None):
            raise TranscriptError("the TextGrid has more tiers or intervals than its size fields state")

    def _read_token(self, kind: str) -> str:
        match = next(self._tokens, None)
        if match is None:
            raise TranscriptError(f"the TextGrid is truncated: expected a {kind}")
        if match.lastgroup != kind:
            line_number = self._text.count("\n", 0, match.start()) + 1
            raise TranscriptError(f"line {line_number}: expected a {kind}, found {match[0][:40]}")
        return match[kind]


def parse_textgrid(text: str) -> list[Segment]:
    """Return the non-empty intervals of every interval tier. A tier's name is its speaker."""
    if not re.match(r'\s*File type = "ooTextFile[^"]*"\s+(Object class = )?"TextGrid"', text):
        raise TranscriptError('not a TextGrid in a text format: in Praat, use "Save as text file"')
    reader = _TokenReader(text)
    reader.read_string(), reader.read_string(), reader.read_number(), reader.read_number()
    tiers = [_parse_tier(reader) for _ in range(reader.read_count())]
    reader.check_end()
    return flatten_tiers(tiers)


def write_textgrid(segments: Sequence[Segment]) -> str:
    tiers = []
    for tier in build_tiers(segments):
        tiers.append((tier.name, tier.intervals))
        if tier.word_intervals:
            tiers.append((tier.name + WORD_TIER_SUFFIX, tier.word_intervals))
    duration = max((intervals[-1].end for _, intervals in tiers), default=1000)
    tiers = tiers or [(DEFAULT_TIER_NAME, [])]
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *_format_span(0, duration, 0)]
    lines += ["tiers? <exists>", f"size = {len(tiers)}", "item []:"]
    for tier_number, (name, intervals) in enumerate(tiers, 1):
        intervals = _fill_gaps(intervals, duration)
        lines += [f"    item [{tier_number}]:", '        class = "IntervalTier"']
        lines += [f"        name = {_quote_string(name)}", *_format_span(0, duration, 8)]
        lines.append(f"        intervals: size = {len(intervals)}")
        for number, (start, end, text) in enumerate(intervals, 1):
            lines += [f"        intervals [{number}]:", *_format_span(start, end, 12)]
            lines.append(f"            text = {_quote_string(text)}")
    return "\n".join(lines) + "\n"


def _parse_tier(reader: _TokenReader) -> tuple[str, list[Segment]]:
    tier_class, name = reader.read_string(), reader.read_string()
    reader.read_number(), reader.read_number()
    segments = []
    for number in range(1, reader.read_count() + 1):
        if tier_class != "IntervalTier":
            reader.read_number(), reader.read_string()
            continue
        start, end, text = reader.read_number(), reader.read_number(), reader.read_string()
        if text.strip():
            location = f"tier {name!r}, interval {number}"
            segments.append(build_segment(start, end, text, get_tier_speaker(name), location))
    return name, segments


def _fill_gaps(intervals: Sequence[Interval], duration: int) -> list[Interval]:
    """Praat requires a tier's intervals to cover its whole duration."""
    filled = []
    previous_end = 0
    for interval in intervals:
        filled += [Interval(previous_end, interval.start, ""), interval]
        previous_end = interval.end
    filled.append(Interval(previous_end, duration, ""))
    return [interval for interval in filled if interval.start < interval.end]


def _format_span(start: int, end: int, indent: int) -> list[str]:
    return [f"{' ' * indent}xmin = {start / 1000}", f"{' ' * indent}xmax = {end / 1000}"]


def _quote_string(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
