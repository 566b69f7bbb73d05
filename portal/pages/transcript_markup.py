"""Renders a transcript's rows. A template loop is too slow for the 30,000 words of a long recording."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import accumulate, pairwise

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from asr.transcript import Segment, Word
from ingest.models import Chapter, Redaction, Tier
from portal.durations import format_clock_time
from portal.pages.media_fragments import TimeRange
from portal.pages.playback import UNCERTAIN_CONFIDENCE
from search.results import Hit

# Seconds. Neighboring words share a boundary, and times in URLs are rounded.
TIME_TOLERANCE = 0.01
# The browser lays out only the groups of rows near the viewport.
GROUP_SIZE = 25

Row = tuple[float, str]  # The time by which a row is ordered, and its markup.


@dataclass(frozen=True, slots=True)
class TranscriptContent:
    """What a recording's timeline holds. Every sequence is in order of time."""

    segments: Sequence[Segment]
    translations: Sequence[Segment]
    chapters: Sequence[Chapter]
    redactions: Sequence[Redaction]
    side_starts: Sequence[float]  # Empty for a recording with one master.


def render_transcript(
    content: TranscriptContent, hits: Sequence[Hit], hit_parameters: str, current_time: float | None
) -> SafeString:
    """The row at `current_time` has id="current"."""
    if not content.segments and not content.translations:
        return SafeString()
    query_suffix = escape(f"&{hit_parameters}") if hit_parameters else ""
    rows = [
        *_render_headings(content),
        *_render_speech(
            content.segments, _build_hit_predicate(hits, Tier.SPEECH), query_suffix, current_time
        ),
        *_render_translations(content.translations, _build_hit_predicate(hits, Tier.TRANSLATION)),
        *map(_render_redaction, content.redactions),
    ]
    markup = [row for _time, row in sorted(rows, key=lambda row: row[0])]
    groups = ("\n".join(markup[index : index + GROUP_SIZE]) for index in range(0, len(markup), GROUP_SIZE))
    return mark_safe("".join(f'<div class="rows">{group}</div>' for group in groups))


def _render_speech(
    segments: Sequence[Segment], is_hit: Callable[[Word], bool], query_suffix: str, current_time: float | None
) -> Iterator[Row]:
    current_index = None
    if current_time is not None:
        starts = [segment.start for segment in segments]
        current_index = max(bisect_right(starts, current_time + TIME_TOLERANCE) - 1, 0)
    previous_speaker = None
    for index, segment in enumerate(segments):
        anchor = ' id="current"' if index == current_index else ""
        has_new_speaker = segment.speaker and segment.speaker != previous_speaker
        speaker = f'<b dir="auto">{escape(segment.speaker or "")}</b>' if has_new_speaker else ""
        previous_speaker = segment.speaker
        words = _list_words(segment)
        start = f"{segment.start:.2f}"
        yield (
            segment.start,
            f'<div{anchor} data-start="{start}" data-words="{_encode_times(float(start), words)}">'
            f'<a href="?t={start}{query_suffix}#current">{format_clock_time(segment.start)}</a>{speaker}'
            f"{_render_paragraph(segment, words, is_hit)}</div>",
        )


def _render_translations(segments: Sequence[Segment], is_hit: Callable[[Word], bool]) -> Iterator[Row]:
    """A translation follows the speech that began before its midpoint."""
    for segment in segments:
        paragraph = _render_paragraph(segment, _list_words(segment), is_hit)
        yield (segment.start + segment.end) / 2, f'<div class="translation">{paragraph}</div>'


def _render_headings(content: TranscriptContent) -> Iterator[Row]:
    for number, start in enumerate(content.side_starts, 1):
        yield start - TIME_TOLERANCE, f'<h3 class="side">{escape(format_side_label(number))}</h3>'
    for chapter in content.chapters:
        yield chapter.start - TIME_TOLERANCE, f"<h3><bdi>{escape(chapter.title)}</bdi></h3>"


def _render_redaction(redaction: Redaction) -> Row:
    label, times = _("Withheld by the archive"), TimeRange(redaction.start, redaction.end).label
    return (
        redaction.start,
        f'<div class="withheld"><p dir="auto">{escape(label)} <bdi dir="ltr">{times}</bdi></p></div>',
    )


def format_side_label(number: int) -> str:
    # Translators: One side of a tape, or one file of a recording in several parts.
    return _("Side %(number)s") % {"number": number}


def _list_words(segment: Segment) -> Sequence[Word]:
    """Text without word times is one word that spans its segment."""
    return segment.words or [Word(segment.start, segment.end, segment.text)]


def _encode_times(row_start: float, words: Sequence[Word]) -> str:
    """Return each word's start and the last one's end, as differences in centiseconds."""
    times = [round(row_start * 100), *(round(word.start * 100) for word in words), round(words[-1].end * 100)]
    return " ".join([str(later - earlier) for earlier, later in pairwise(times)])


def _render_paragraph(segment: Segment, words: Sequence[Word], is_hit: Callable[[Word], bool]) -> str:
    """transcript.js splits text nodes at spaces, and takes an element for one word."""
    # The segment's text has the punctuation and capitals that a supplied word list may lack.
    texts = escape(segment.text, quote=False).split()
    if not segment.words:
        texts = [f"<span>{' '.join(texts)}</span>"]
    elif len(texts) != len(words):
        texts = ["\N{NO-BREAK SPACE}".join(escape(word.text, quote=False).split()) or "…" for word in words]
    has_hit = is_hit(Word(words[0].start, words[-1].end, ""))
    for index, word in enumerate(words):
        is_uncertain = word.confidence < UNCERTAIN_CONFIDENCE
        if has_hit and is_hit(word):
            css_class = ' class="uncertain"' if is_uncertain else ""
            texts[index] = f"<mark{css_class}>{texts[index]}</mark>"
        elif is_uncertain:
            texts[index] = f"<u>{texts[index]}</u>"
    return f'<p lang="{escape(segment.language)}" dir="auto">{" ".join(texts)}</p>'


def _build_hit_predicate(hits: Sequence[Hit], tier: Tier) -> Callable[[Word], bool]:
    spans = sorted((hit.start, hit.end) for hit in hits if hit.tier == tier)
    starts = [start for start, _end in spans]
    latest_ends = list(accumulate((end for _start, end in spans), max))

    def overlaps_hit(word: Word) -> bool:
        earlier_count = bisect_left(starts, word.end - TIME_TOLERANCE)
        return earlier_count > 0 and latest_ends[earlier_count - 1] > word.start + TIME_TOLERANCE

    return overlaps_hit
