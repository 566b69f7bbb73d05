"""The per-year histogram that filters a search.

A bar for each of sixty years is too narrow to tap. So each link covers a period and draws that period's
years, and following it narrows the histogram until a link is one year.
"""

from dataclasses import dataclass
from itertools import count

from django.http import QueryDict

from portal.pages.facets import build_url
from search.request import Filters
from search.results import FacetCount

MAX_PERIOD_COUNT = 10  # Each is then at least 24 px wide, the minimum target size of WCAG 2.2.
BAR_HEIGHT = 100
MIN_BAR_HEIGHT = 4


@dataclass(frozen=True, slots=True)
class Period:
    label: str
    url: str
    recording_count: int
    path: str  # For a view box of `Histogram.period_length` by BAR_HEIGHT.


@dataclass(frozen=True, slots=True)
class Histogram:
    first_year: int
    last_year: int
    period_length: int  # Years.
    periods: list[Period]


def build_histogram(
    parameters: QueryDict, year_counts: list[FacetCount], filters: Filters
) -> Histogram | None:
    lowest_year = filters.date_from.year if filters.date_from else 1
    highest_year = filters.date_to.year if filters.date_to else 9999
    counts = {int(year): total for year, total in year_counts if lowest_year <= int(year) <= highest_year}
    if not counts:
        return None
    first_year, last_year, max_count = min(counts), max(counts), max(counts.values())
    lengths = (factor * 10**exponent for exponent in count() for factor in (1, 5))
    length = next(
        length for length in lengths if last_year // length - first_year // length < MAX_PERIOD_COUNT
    )
    starts = range(first_year // length * length, last_year + 1, length)
    periods = []
    for start in starts:
        first, last = max(start, lowest_year), min(start + length - 1, highest_year)
        period_counts = {year: total for year, total in counts.items() if first <= year <= last}
        heights = {
            year - start: max(round(BAR_HEIGHT * total / max_count), MIN_BAR_HEIGHT)
            for year, total in period_counts.items()
        }
        periods.append(
            Period(
                str(first) if first == last else f"{first}–{last}",
                build_url(parameters, date_from=[f"{first:04d}"], date_to=[f"{last:04d}"]),
                sum(period_counts.values()),
                "".join(f"M{x}.5 {BAR_HEIGHT}v-{height}" for x, height in heights.items()),
            )
        )
    return Histogram(starts[0], starts[-1] + length - 1, length, periods)
