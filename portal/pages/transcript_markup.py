"""Renders a transcript's rows. A template loop is too slow for the 30,000 words of a long recording."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from html import escape
from itertools import accumulate

from django.utils.safestring import SafeString, mark_safe

from asr.transcript import Segment, Word
from portal.durations import format_clock_time
from portal.pages.playback import UNCERTAIN_CONFIDENCE
from search.results import Hit

# Seconds. Neighboring words share a boundary, and times in URLs are rounded.
TIME_TOLERANCE = 0.01


def render_transcript(
    segments: Sequence[Segment], hits: Sequence[Hit], hit_parameters: str, current_time: float | None
) -> SafeString:
    """Return a list item per segment. The one at `current_time` has id="current"."""
    segments = [segment for segment in segments if segment.words]
    current_index = None
    if current_time is not None:
        starts = [segment.start for segment in segments]
        current_index = max(bisect_right(starts, current_time + TIME_TOLERANCE) - 1, 0)
    is_hit = _build_hit_predicate(hits)
    query_suffix = escape(f"&{hit_parameters}") if hit_parameters else ""
    rows = []
    previous_speaker = None
    for index, segment in enumerate(segments):
        anchor = ' id="current"' if index == current_index else ""
        has_new_speaker = segment.speaker and segment.speaker != previous_speaker
        speaker = (
            f'<b class="speaker" dir="auto">{escape(segment.speaker or "")}</b>' if has_new_speaker else ""
        )
        previous_speaker = segment.speaker
        rows.append(
            f'<li{anchor} data-start="{segment.start:.2f}" dir="auto">'
            f'<a href="?t={segment.start:.2f}{query_suffix}#current" rel="nofollow">'
            f"{format_clock_time(segment.start)}</a>{speaker}"
            f'<p lang="{escape(segment.language)}">{_render_words(segment, is_hit)}</p></li>'
        )
    return mark_safe("\n".join(rows))


def _render_words(segment: Segment, is_hit: Callable[[Word], bool]) -> str:
    # The segment's text has the punctuation and capitals that a supplied word list may lack.
    texts = segment.text.split()
    if len(texts) != len(segment.words):
        texts = [word.text for word in segment.words]
    elements = []
    for word, text in zip(segment.words, texts, strict=True):
        tag = "mark" if is_hit(word) else "span"
        css_class = ' class="uncertain"' if word.confidence < UNCERTAIN_CONFIDENCE else ""
        elements.append(f'<{tag} data-start="{word.start:.2f}"{css_class}>{escape(text)}</{tag}>')
    return " ".join(elements)


def _build_hit_predicate(hits: Sequence[Hit]) -> Callable[[Word], bool]:
    spans = sorted((hit.start, hit.end) for hit in hits)
    starts = [start for start, _ in spans]
    latest_ends = list(accumulate((end for _, end in spans), max))

    def overlaps_hit(word: Word) -> bool:
        earlier_count = bisect_left(starts, word.end - TIME_TOLERANCE)
        return earlier_count > 0 and latest_ends[earlier_count - 1] > word.start + TIME_TOLERANCE

    return overlaps_hit
