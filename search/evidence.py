"""What is known of a query's leaves besides their text matches: spots, and librarians' judgments."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from search.concordance import TIME_UNITS_PER_SECOND, Layout
from search.documents import Judgment
from search.phonetic import Spot
from search.query import Leaf


class Evidence(NamedTuple):
    """For one leaf in one recording."""

    spots: list[Spot]
    judgments: list[Judgment]

    def list_supporting_spots(self, layout: Layout) -> list[Spot]:
        """Return the spots, and one with confidence 1 for each confirmed hit."""
        spots = list(self.spots)
        for _, recording_id, start, end, is_correct in self.judgments:
            if is_correct and len(layout.passage_times):
                index = bisect_right(layout.passage_times, (start + end) / 2 * TIME_UNITS_PER_SECOND) - 1
                spots.append(Spot(recording_id, layout.passage_ids[max(index, 0)], start, end, 1.0))
        return spots


class EvidenceTable:
    def __init__(self) -> None:
        self._recordings: dict[int, dict[Leaf, Evidence]] = {}

    def add_spots(self, leaf: Leaf, spots: Iterable[Spot]) -> None:
        for spot in spots:
            self._get_entry(spot.recording_id, leaf).spots.append(spot)

    def add_judgments(self, leaf: Leaf, judgments: Iterable[Judgment]) -> None:
        for judgment in judgments:
            self._get_entry(judgment.recording_id, leaf).judgments.append(judgment)

    def get_evidence(self, recording_id: int) -> Mapping[Leaf, Evidence]:
        return self._recordings.get(recording_id, {})

    def list_recordings_with_rejections(self) -> list[int]:
        return [
            pk
            for pk, leaves in self._recordings.items()
            if not all(item.is_correct for evidence in leaves.values() for item in evidence.judgments)
        ]

    def summarize_support(self) -> tuple[dict[Leaf, list[int]], dict[int, float]]:
        """Return the recordings with a spot or a confirmation by leaf, and their best confidences by id."""
        recording_ids = defaultdict(list)
        confidences: dict[int, float] = {}
        for pk, leaves in self._recordings.items():
            for leaf, (spots, judgments) in leaves.items():
                values = [spot.confidence for spot in spots] + [1.0 for item in judgments if item.is_correct]
                if values:
                    recording_ids[leaf].append(pk)
                    confidences[pk] = max(confidences.get(pk, 0.0), *values)
        return recording_ids, confidences

    def _get_entry(self, recording_id: int, leaf: Leaf) -> Evidence:
        return self._recordings.setdefault(recording_id, {}).setdefault(leaf, Evidence([], []))
