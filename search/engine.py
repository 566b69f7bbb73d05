"""Runs a search: retrieval by the backend, then matching, ranking and pagination."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from languages import get_language
from search.backends.base import Backend
from search.calibration import Calibration
from search.candidates import retrieve_candidates
from search.clauses import All, Clause, Sum
from search.concordance import Concordance
from search.documents import ArchiveLoader, RecordingSummary, Visibility
from search.hits import MATCH_TYPES, HitBuilder, select_occurrences
from search.matching import PHONETIC_RANK, RecordingMatch, Thresholds, match_recording
from search.parser import parse_query
from search.patterns import analyze_query
from search.phonetic import Spot, list_spoken_words, match_candidates
from search.planning import build_filter_clause, build_match_clause, build_ranking_clause, select_recordings
from search.query import Leaf, iterate_leaves
from search.records import compute_sort_keys
from search.request import SearchRequest, SortOrder
from search.results import MatchType, Result, SearchResponse
from search.sounds import join_sounds
from search.suggestions import correct_spelling

# Up to this many text matches are all evaluated by the matcher, which hides unlikely ones and ranks by
# confidence. Beyond it the backend's order and count stand, and only the requested page is evaluated.
MAX_VERIFIED_COUNT = 40
MAX_VERIFIED_COUNT_WITH_THRESHOLD = 500
# With more text matches than this, phonetic matches would rank too low for anyone to reach them.
MAX_TEXT_COUNT_FOR_PHONETIC_SEARCH = 200
CANDIDATE_BUDGET = 1000  # Passages scored per query, shared by its leaves.
MAX_PHONETIC_LEAF_COUNT = 3
MIN_PHONETIC_KEY_LENGTH = 3
MAX_PHONETIC_KEY_LENGTH = 100
MAX_PHONETIC_RECORDING_COUNT = 100

SpotsByRecording = dict[int, dict[Leaf, list[Spot]]]


@dataclass(frozen=True, slots=True)
class _Entry:
    recording: RecordingSummary
    concordance: Concordance
    match: RecordingMatch


def run_search(
    request: SearchRequest,
    backend: Backend,
    visibility: Visibility,
    loader: ArchiveLoader,
    calibration: Calibration = Calibration(),  # noqa: B008
) -> SearchResponse:
    return _Search(request, backend, visibility, loader, calibration).build_response()


class _Search:
    def __init__(
        self,
        request: SearchRequest,
        backend: Backend,
        visibility: Visibility,
        loader: ArchiveLoader,
        calibration: Calibration,
    ) -> None:
        self.request, self.backend, self.loader, self.calibration = request, backend, loader, calibration
        tree = parse_query(request.query, require_all_terms=request.require_all_terms)
        self.restriction = build_filter_clause(visibility, request.filters)
        # False hits grow with the searched duration, so a search within one recording has a low threshold.
        summary = backend.summarize_recordings(self.restriction)
        self.languages = [get_language(code) for code in summary.language_codes]
        self.query = analyze_query(tree, self.languages)
        self.match_clause = build_match_clause(self.query)
        self.sort_field = None if request.sort == SortOrder.RELEVANCE else request.sort.value
        self.thresholds = calibration.compute_thresholds(summary.duration)
        if request.min_confidence is not None:
            self.thresholds = dict.fromkeys(MatchType, request.min_confidence)
        self.threshold = self.thresholds[MatchType.PHONETIC]
        self.spots: SpotsByRecording = {}

    def build_response(self) -> SearchResponse:
        request = self.request
        page = slice(request.offset, request.offset + request.limit)
        max_verified_count = (
            MAX_VERIFIED_COUNT_WITH_THRESHOLD if request.min_confidence else MAX_VERIFIED_COUNT
        )
        clause = self.match_clause if self.sort_field else build_ranking_clause(self.query)
        limit = max(page.stop, max_verified_count, MAX_TEXT_COUNT_FOR_PHONETIC_SEARCH)
        text_count, text_ids = self.backend.search_recordings(self._restrict(clause), limit, self.sort_field)
        if text_count <= MAX_TEXT_COUNT_FOR_PHONETIC_SEARCH:
            self.spots = self._find_spots()
        phonetic_ids = self._find_phonetic_recordings(text_ids)
        if text_count <= max_verified_count:
            entries = self._sort_entries(self._load_entries(text_ids + phonetic_ids, self.thresholds))
            text_ids = [entry.recording.id for entry in entries if entry.match.grade.rank != PHONETIC_RANK]
            text_count, phonetic_count = len(text_ids), len(entries) - len(text_ids)
            facet_clause: Clause = select_recordings(text_ids)
            entries = entries[page]
        else:
            # The default thresholds would hide recordings that the backend has counted.
            explicit_thresholds = self.thresholds if request.min_confidence else {}
            phonetic_entries = self._sort_entries(self._load_entries(phonetic_ids, explicit_thresholds))
            phonetic_ids = [entry.recording.id for entry in phonetic_entries]
            phonetic_count, facet_clause = len(phonetic_ids), self.match_clause
            page_ids = self._merge_ids(text_ids, phonetic_ids, page.stop)[page]
            entries = self._load_entries(page_ids, explicit_thresholds)
        return SearchResponse(
            results=tuple(self._build_results(entries)),
            text_count=text_count,
            phonetic_count=phonetic_count,
            facets=self.backend.count_facets(self._restrict(facet_clause)),
            min_confidence=self.threshold,
            did_you_mean=(
                None
                if text_count
                else correct_spelling(request.query, self.query, self.backend, self.restriction)
            ),
        )

    def _restrict(self, clause: Clause) -> Clause:
        return All(required=(clause,), filters=(self.restriction,))

    def _find_spots(self) -> SpotsByRecording:
        """Run both phonetic passes for the longest leaves, which are the likeliest to be misrecognized."""
        keys = {
            leaf: key
            for leaf in iterate_leaves(self.query.tree)
            if not (leaf.scope or leaf.is_prefix or leaf.slop) and (key := self._compute_sound_key(leaf))
        }
        leaves = sorted(keys, key=lambda leaf: -len(keys[leaf]))[:MAX_PHONETIC_LEAF_COUNT]
        spots: SpotsByRecording = defaultdict(lambda: defaultdict(list))
        for leaf in leaves:
            limit = CANDIDATE_BUDGET // len(leaves)
            passage_ids = retrieve_candidates(
                self.backend, keys[leaf], self.languages, self.restriction, limit
            )
            candidates = self.loader.load_candidates(passage_ids)
            for spot in match_candidates(
                leaf.text, candidates, self.loader, self.calibration, self.threshold
            ):
                spots[spot.recording_id][leaf].append(spot)
        return dict(spots)

    def _compute_sound_key(self, leaf: Leaf) -> str:
        """Return the leaf's key in the main language, or "" when no spot could reach the threshold."""
        if not self.languages:
            return ""
        key = join_sounds(list_spoken_words(leaf.text, self.languages[0].code))
        is_reachable = self.calibration.compute_max_cost(len(key), self.threshold) >= 0
        return key if is_reachable and MIN_PHONETIC_KEY_LENGTH <= len(key) <= MAX_PHONETIC_KEY_LENGTH else ""

    def _find_phonetic_recordings(self, text_ids: list[int]) -> list[int]:
        """Return the most confident of the recordings that satisfy the query only with their spots."""
        if not self.spots:
            return []
        extra_ids = defaultdict(list)
        confidences = {}
        for recording_id, leaf_spots in self.spots.items():
            confidences[recording_id] = max(
                spot.confidence for spots in leaf_spots.values() for spot in spots
            )
            for leaf in leaf_spots:
                extra_ids[leaf].append(recording_id)
        filters = (select_recordings(self.spots), build_match_clause(self.query, extra_ids), self.restriction)
        clause = All(filters=filters, excluded=(select_recordings(text_ids),))
        matches = self.backend.search_recordings(clause, len(self.spots))
        return sorted(matches.ids, key=lambda pk: (-confidences[pk], pk))[:MAX_PHONETIC_RECORDING_COUNT]

    def _merge_ids(self, text_ids: list[int], phonetic_ids: list[int], limit: int) -> list[int]:
        if not (self.sort_field and phonetic_ids):
            return text_ids + phonetic_ids
        clause = self._restrict(Sum((self.match_clause, select_recordings(phonetic_ids))))
        return self.backend.search_recordings(clause, limit, self.sort_field).ids

    def _load_entries(self, recording_ids: Sequence[int], thresholds: Thresholds) -> list[_Entry]:
        """Match each recording that the database still shows to the viewer, keeping their order."""
        recordings = self.loader.load_recordings(recording_ids)
        concordances = self.backend.load_concordances(recordings)
        return [
            _Entry(recordings[pk], concordances[pk], match)
            for pk in recording_ids
            if pk in concordances
            and (match := match_recording(self.query, concordances[pk], self.spots.get(pk, {}), thresholds))
        ]

    def _sort_entries(self, entries: list[_Entry]) -> list[_Entry]:
        """The sort is stable, so the backend's BM25 order breaks ties between equal grades."""
        if sort_field := self.sort_field:
            return sorted(entries, key=lambda entry: compute_sort_keys(entry.recording)[sort_field])
        return sorted(entries, key=lambda entry: entry.match.grade)

    def _build_results(self, entries: list[_Entry]) -> Iterable[Result]:
        selections = [select_occurrences(entry.match, self.request.hit_limit) for entry in entries]
        builders = [
            HitBuilder(entry.concordance, occurrences)
            for entry, (occurrences, _) in zip(entries, selections, strict=True)
        ]
        passages = self.loader.load_passages(
            {pk for builder in builders for pk in builder.list_passage_ids()}
        )
        for entry, builder, (occurrences, hit_count) in zip(entries, builders, selections, strict=True):
            hits = builder.build_hits(passages)
            stale_count = len(occurrences) - len(hits)
            if hits or not stale_count:
                yield Result(
                    entry.recording, tuple(hits), hit_count - stale_count, MATCH_TYPES[entry.match.grade.rank]
                )
