"""Runs a search: retrieval by the backend, then matching, ranking and pagination."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from languages import get_language
from search.backends.base import Backend
from search.calibration import Calibration
from search.candidates import STRICT_THRESHOLD, choose_budget, retrieve_candidates
from search.clauses import All, Clause, Sum
from search.concordance import Concordance
from search.documents import ArchiveLoader, RecordingSummary, Visibility
from search.evidence import EvidenceTable
from search.hits import MATCH_TYPES, HitBuilder, select_occurrences
from search.matching import (
    NO_THRESHOLDS,
    PHONETIC_RANK,
    RecordingMatch,
    Thresholds,
    match_recording,
)
from search.parser import parse_query
from search.patterns import analyze_query, list_vocabulary_keys
from search.phonetic import list_spoken_words, match_candidates
from search.planning import build_filter_clause, build_match_clause, build_ranking_clause, select_recordings
from search.query import Leaf, iterate_leaves
from search.records import compute_sort_keys
from search.request import DEFAULT_LIMIT, SearchRequest, SortOrder
from search.results import MatchType, Result, SearchResponse
from search.sounds import join_sounds
from search.suggestions import correct_spelling

# Up to this many text matches are all evaluated by the matcher, which hides unlikely ones and ranks by
# confidence. Beyond it the backend's order and count stand, and only the requested page is evaluated.
MAX_VERIFIED_COUNT = 20
MAX_VERIFIED_COUNT_IN_SMALL_ARCHIVE = 100
MAX_VERIFIED_COUNT_WITH_THRESHOLD = 500
# With more text matches than this, phonetic matches would rank too low for anyone to reach them.
MAX_TEXT_COUNT_FOR_PHONETIC_SEARCH = 200
MAX_PHONETIC_LEAF_COUNT = 3
MIN_PHONETIC_KEY_LENGTH = 3
MAX_PHONETIC_KEY_LENGTH = 100
MAX_PHONETIC_RECORDING_COUNT = 100


@dataclass(frozen=True, slots=True)
class _Entry:
    recording: RecordingSummary
    concordance: Concordance
    match: RecordingMatch

    @property
    def is_text_match(self) -> bool:
        return self.match.grade.rank != PHONETIC_RANK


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
        self.query = analyze_query(tree, self.languages, loader.load_variants(list_vocabulary_keys(tree)))
        self.sort_field = None if request.sort == SortOrder.RELEVANCE else request.sort.value
        self.thresholds: Thresholds = calibration.compute_thresholds(summary.duration)
        if request.min_confidence is not None:
            self.thresholds = [request.min_confidence] * len(MatchType)
        self.threshold = self.thresholds[PHONETIC_RANK]
        self.evidence = EvidenceTable()
        self._add_judgments()
        self.rejected_ids = self._find_rejected_recordings()
        self.match_clause = self._exclude_rejected(build_match_clause(self.query))

    def build_response(self) -> SearchResponse:
        request = self.request
        page = slice(request.offset, request.offset + request.limit)
        max_verified_count = self._get_max_verified_count()
        clause = (
            self.match_clause if self.sort_field else self._exclude_rejected(build_ranking_clause(self.query))
        )
        limit = max(page.stop, max_verified_count)
        text_count, text_ids = self.backend.search_recordings(
            self._restrict_clause(clause), limit, self.sort_field
        )
        if text_count <= MAX_TEXT_COUNT_FOR_PHONETIC_SEARCH:
            self._add_spots(is_supplementary=self._has_enough_text_matches(text_count))
        phonetic_ids = self._find_phonetic_recordings()
        if text_count <= max_verified_count:
            entries = self._sort_entries(self._load_entries(text_ids + phonetic_ids, self.thresholds))
            text_ids = [entry.recording.id for entry in entries if entry.is_text_match]
            text_count, phonetic_count = len(text_ids), len(entries) - len(text_ids)
            facet_clause: Clause = select_recordings(text_ids)
            entries = entries[page]
        else:
            phonetic_entries = self._sort_entries(self._load_entries(phonetic_ids, self.thresholds))
            phonetic_ids = [entry.recording.id for entry in phonetic_entries]
            phonetic_count, facet_clause = len(phonetic_ids), self.match_clause
            page_ids = self._merge_ids(text_ids, phonetic_ids, page.stop)[page]
            # The default thresholds must not hide a recording that the backend has counted.
            entries = self._load_entries(page_ids, self.thresholds, keeps_unlikely=not request.min_confidence)
        return SearchResponse(
            results=tuple(self._build_results(entries)),
            text_count=text_count,
            phonetic_count=phonetic_count,
            facets=self.backend.count_facets(self._restrict_clause(facet_clause)),
            min_confidence=self.threshold,
            did_you_mean=(
                None
                if text_count
                else correct_spelling(request.query, self.query, self.backend, self.restriction)
            ),
        )

    def _get_max_verified_count(self) -> int:
        if self.request.min_confidence:
            return MAX_VERIFIED_COUNT_WITH_THRESHOLD
        return (
            MAX_VERIFIED_COUNT_IN_SMALL_ARCHIVE if self.threshold < STRICT_THRESHOLD else MAX_VERIFIED_COUNT
        )

    def _restrict_clause(self, clause: Clause) -> Clause:
        return All(required=(clause,), filters=(self.restriction,))

    def _exclude_rejected(self, clause: Clause) -> Clause:
        excluded = (select_recordings(self.rejected_ids),)
        return All(required=(clause,), excluded=excluded) if self.rejected_ids else clause

    def _add_judgments(self) -> None:
        keys = {leaf: self.query.keys[leaf] for leaf in iterate_leaves(self.query.tree) if not leaf.scope}
        judgments = self.loader.load_judgments(set(keys.values()))
        for leaf, key in keys.items():
            self.evidence.add_judgments(leaf, [item for item in judgments if item.query_key == key])

    def _find_rejected_recordings(self) -> list[int]:
        """Return the recordings with a rejected hit that have no text match left."""
        recording_ids = self.evidence.list_recordings_with_rejections()
        entries = self._load_entries(recording_ids, NO_THRESHOLDS)
        return list({*recording_ids} - {item.recording.id for item in entries if item.is_text_match})

    def _has_enough_text_matches(self, text_count: int) -> bool:
        """One word needs a page of matches. Several words are specific, so any match is a good answer."""
        word_count = sum(len(key.split()) for key in self.query.keys.values())
        return text_count >= (DEFAULT_LIMIT if word_count == 1 else 1)

    def _add_spots(self, *, is_supplementary: bool) -> None:
        """Run both phonetic passes for the longest leaves, which are the likeliest to be misrecognized."""
        keys = {
            leaf: key
            for leaf in iterate_leaves(self.query.tree)
            if not (leaf.scope or leaf.is_prefix or leaf.slop) and (key := self._compute_sound_key(leaf))
        }
        leaves = sorted(keys, key=lambda leaf: -len(keys[leaf]))[:MAX_PHONETIC_LEAF_COUNT]
        for leaf in leaves:
            max_cost = self.calibration.compute_max_cost(len(keys[leaf]), self.threshold)
            budget = choose_budget(self.threshold, max_cost, is_supplementary)
            budget = budget._replace(passage_count=budget.passage_count // len(leaves))
            passage_ids = retrieve_candidates(
                self.backend, keys[leaf], self.languages, self.restriction, budget
            )
            candidates = self.loader.load_candidates(passage_ids)
            spots = match_candidates(leaf.text, candidates, self.loader, self.calibration, self.threshold)
            self.evidence.add_spots(leaf, spots)

    def _compute_sound_key(self, leaf: Leaf) -> str:
        """Return the leaf's key in the main language, or "" when no spot could reach the threshold."""
        if not self.languages:
            return ""
        key = join_sounds(list_spoken_words(leaf.text, self.languages[0].code))
        is_reachable = self.calibration.compute_max_cost(len(key), self.threshold) >= 0
        return key if is_reachable and MIN_PHONETIC_KEY_LENGTH <= len(key) <= MAX_PHONETIC_KEY_LENGTH else ""

    def _find_phonetic_recordings(self) -> list[int]:
        """Return the most confident of the recordings that need a spot or a confirmation to match."""
        extra_ids, confidences = self.evidence.summarize_support()
        if not confidences:
            return []
        filters = (
            select_recordings(confidences),
            build_match_clause(self.query, extra_ids),
            self.restriction,
        )
        clause = All(filters=filters, excluded=(self.match_clause,))
        matches = self.backend.search_recordings(clause, len(confidences))
        return sorted(matches.ids, key=lambda pk: (-confidences[pk], pk))[:MAX_PHONETIC_RECORDING_COUNT]

    def _merge_ids(self, text_ids: list[int], phonetic_ids: list[int], limit: int) -> list[int]:
        if not (self.sort_field and phonetic_ids):
            return text_ids + phonetic_ids
        clause = self._restrict_clause(Sum((self.match_clause, select_recordings(phonetic_ids))))
        return self.backend.search_recordings(clause, limit, self.sort_field).ids

    def _load_entries(
        self, recording_ids: Sequence[int], thresholds: Thresholds, *, keeps_unlikely: bool = False
    ) -> list[_Entry]:
        """Match each recording that the database still shows to the viewer, keeping their order.

        With `keeps_unlikely`, one that matches only below `thresholds` keeps its best hit per leaf.
        """
        if not recording_ids:
            return []
        clause = All(filters=(select_recordings(recording_ids), self.restriction))
        concordances = self.backend.load_concordances(clause, len(recording_ids))
        recordings: dict[int, RecordingSummary] = {}
        for has_content in {concordance.has_content for concordance in concordances.values()}:
            ids = [pk for pk, concordance in concordances.items() if concordance.has_content == has_content]
            recordings |= self.loader.load_recordings(ids, needs_content=has_content)
        entries = []
        for pk in filter(recordings.__contains__, recording_ids):
            evidence = self.evidence.get_evidence(pk)
            match = match_recording(self.query, concordances[pk], evidence, thresholds)
            if not match and keeps_unlikely:
                match = match_recording(self.query, concordances[pk], evidence, NO_THRESHOLDS)
                match = match and match._replace(occurrences=[group[:1] for group in match.occurrences])
            if match:
                entries.append(_Entry(recordings[pk], concordances[pk], match))
        return entries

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
