"""Reads and writes WebVTT and SRT.

One lenient parser reads both. The parsers on PyPI either reject files that players accept (no header,
two-digit fractions) or drop WebVTT voices and word times and return comments as speech.
"""

import html
import re
from collections.abc import Iterator, Sequence

from asr.transcript import Segment, Word
from ingest.errors import TranscriptError
from ingest.formats.document import clean_characters, clean_name, clean_text
from ingest.formats.word_times import estimate_word_times, validate_span

TIME = r"(?:\d{1,4}:)?\d{1,2}:\d{1,2}(?:[.,]\d{1,9})?"
TIMING_LINE = re.compile(rf"\s*({TIME})\s*-->\s*({TIME})(?:\s|$)")
# A line that was meant as a timing line: taking it for speech would lose a cue silently.
TIMING_LINE_START = re.compile(r"\s*-?\d+:[\d:;.,\s]*[-–—]+>")
NON_CUE_BLOCK = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
VOICE_TAG = re.compile(r"<v(?=[\s.>])[^\s<>]*+([^<>]*+)>")
TIME_TAG = re.compile(rf"<({TIME})>")
# HTML-like tags and SubStation overrides such as {\an8}. Ruby text repeats the word that it annotates.
MARKUP = re.compile(r"<rt>[^<]*</rt>|</?[A-Za-z][^<>]*>|\{\\[^{}]*\}")
LINE_BREAK = re.compile(r"<br\s*/?>|\\N")
# SRT has no speaker field; this is the convention of WhisperX.
SPEAKER_PREFIX = re.compile(r"\A\s*\[([^\[\]<>\n]+)\]: ")


def parse_subtitles(text: str) -> list[Segment]:
    return [
        segment for start, end, payload in _split_cues(text) for segment in _parse_cue(start, end, payload)
    ]


def has_timing_line(text: str) -> bool:
    return any(TIMING_LINE.match(line) for line in text.splitlines())


def write_vtt(segments: Sequence[Segment]) -> str:
    blocks = ["WEBVTT\n\n"]
    for segment in segments:
        if segment.text:
            voice = f"<v {_escape_vtt(clean_name(segment.speaker))}>" if segment.speaker else ""
            blocks.append(f"{_format_timing(segment, '.')}\n{voice}{_escape_vtt(segment.text)}\n\n")
    return "".join(blocks)


def write_srt(segments: Sequence[Segment]) -> str:
    blocks = []
    for number, segment in enumerate((segment for segment in segments if segment.text), 1):
        prefix = f"[{clean_name(segment.speaker)}]: " if segment.speaker else ""
        blocks.append(f"{number}\n{_format_timing(segment, ',')}\n{prefix}{clean_text(segment.text)}\n\n")
    return "".join(blocks)


def _split_cues(text: str) -> Iterator[tuple[float, float, str]]:
    lines = re.split(r"\r*\n|\r", clean_characters(text))
    timings = []
    for index, line in enumerate(lines):
        if match := TIMING_LINE.match(line):
            start, end = _parse_time(match[1]), _parse_time(match[2])
            validate_span(start, end, f"line {index + 1}")
            timings.append((index, start, end))
        elif TIMING_LINE_START.match(line):
            raise TranscriptError(
                f"line {index + 1}: {line.strip()[:60]!r} is not a timing like 00:01:02,500 --> 00:01:04,000"
            )
    next_indexes = [index for index, _, _ in timings[1:]] + [len(lines)]
    for (index, start, end), next_index in zip(timings, next_indexes, strict=False):
        yield start, end, _extract_payload(lines[index + 1 : next_index], next_index < len(lines))


def _extract_payload(lines: list[str], has_next_cue: bool) -> str:
    """Return the text between two timing lines, without comments and the next cue's identifier."""
    lines = [line.strip() for line in lines]
    if has_next_cue and len(lines) >= 2 and lines[-1] and (not lines[-2] or lines[-1].isdigit()):
        lines.pop()
    first_block, *blocks = re.split(r"\n{2,}", "\n" + "\n".join(lines))
    return "\n".join([first_block, *(block for block in blocks if not NON_CUE_BLOCK.match(block))])


def _parse_cue(start: float, end: float, payload: str) -> Iterator[Segment]:
    """Yield one segment per voice. Time tags give word times; the other words' times are estimated."""
    unattributed_text, *parts = VOICE_TAG.split(SPEAKER_PREFIX.sub(r"<v \1>", payload))
    turns = [("", unattributed_text), *zip(parts[::2], parts[1::2], strict=True)]
    turns = [(speaker, text) for speaker, text in turns if _strip_markup(text).strip()]
    total_length = sum(len(text) for _, text in turns)
    turn_start, length = start, 0
    for speaker, text in turns:
        length += len(text)
        turn_end = round(start + (end - start) * length / total_length, 3)
        words = _parse_words(text, turn_start, turn_end)
        speaker_name = clean_name(html.unescape(speaker)) or None
        yield Segment(turn_start, turn_end, clean_text(_strip_markup(text)), "", words, speaker_name)
        turn_start = turn_end


def _parse_words(text: str, start: float, end: float) -> tuple[Word, ...]:
    first_text, *parts = TIME_TAG.split(text)
    runs = [(start, _strip_markup(first_text))]
    for time, marked_text in zip(parts[::2], parts[1::2], strict=True):
        run_text = _strip_markup(marked_text)
        last_start, last_text = runs[-1]
        if last_text[-1:].strip() and run_text[:1].strip():  # The tag is inside a word.
            runs[-1] = (last_start, last_text + run_text)
        else:
            runs.append((min(max(_parse_time(time), last_start), end), run_text))
    run_ends = [run_start for run_start, _ in runs[1:]] + [end]
    return tuple(
        word
        for (run_start, run_text), run_end in zip(runs, run_ends, strict=True)
        for word in estimate_word_times(run_text, run_start, run_end)
    )


def _strip_markup(text: str) -> str:
    return html.unescape(MARKUP.sub("", LINE_BREAK.sub("\n", TIME_TAG.sub("", text)))).replace("\\h", " ")


def _parse_time(text: str) -> float:
    fields = reversed(text.replace(",", ".").split(":"))
    return round(sum(float(field) * 60**power for power, field in enumerate(fields)), 3)


def _escape_vtt(text: str) -> str:
    return html.escape(clean_text(text), quote=False)


def _format_timing(segment: Segment, decimal_mark: str) -> str:
    return f"{_format_time(segment.start)} --> {_format_time(segment.end)}".replace(".", decimal_mark)


def _format_time(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60:02d}:{minutes % 60:02d}:{milliseconds / 1000:06.3f}"
