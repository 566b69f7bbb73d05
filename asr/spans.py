"""Half-open time ranges, in seconds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Protocol

Span = tuple[float, float]


class Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


class SpanIndex:
    """Finds the spans near a time range without visiting the others."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self.spans = sorted(spans)
        self._starts = [start for start, _end in self.spans]
        self._max_ends = list(accumulate((end for _start, end in self.spans), max))

    def locate_candidates(self, item: Timed) -> slice:
        """Return a slice of `spans` that includes every span which overlaps or touches `item`."""
        return slice(bisect_left(self._max_ends, item.start), bisect_right(self._starts, item.end))

    def list_candidates(self, item: Timed) -> list[Span]:
        return self.spans[self.locate_candidates(item)]


def get_span(item: Timed) -> Span:
    return item.start, item.end


def get_midpoint(item: Timed) -> float:
    return (item.start + item.end) / 2


def has_overlap(item: Timed, spans: Iterable[Span]) -> bool:
    """An item of zero duration overlaps the spans that contain it, their bounds included."""
    if item.start >= item.end:
        return any(start <= item.start <= end for start, end in spans)
    return any(item.start < end and start < item.end for start, end in spans)


def subtract_spans(span: Span, removed_spans: Iterable[Span]) -> Iterator[Span]:
    """Yield the parts of `span` outside `removed_spans`, in order."""
    start, end = span
    for removed_start, removed_end in sorted(removed_spans):
        if start < removed_start < end:
            yield start, removed_start
        if removed_start < end:
            start = max(start, removed_end)
    if start < end:
        yield start, end
