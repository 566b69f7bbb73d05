"""Half-open time ranges, in seconds."""

from collections.abc import Iterable, Iterator
from typing import Protocol

Span = tuple[float, float]


class Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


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
