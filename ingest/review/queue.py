"""Orders unreviewed segments and uncertain hits by how much a librarian's minute on them gains."""

from collections import Counter
from typing import NamedTuple

from django.db.models import F, FloatField, QuerySet
from django.db.models.functions import Coalesce, Greatest

from asr.transcript import Segment
from ingest.access import OPERATOR
from ingest.models import Passage, PassageState, QueryStatistic, Recording, Tier
from ingest.retrieval.searching import search_archive
from ingest.transcripts.passages import load_complete_passages
from search.errors import BackendError, QueryError
from search.request import SearchRequest
from search.results import Hit

QUERY_COUNT = 10  # The most frequent queries are run again for each view of the queue.
RESULTS_PER_QUERY = 10
HITS_PER_RESULT = 3
CERTAIN_CONFIDENCE = 0.9
RECORDING_COUNT = 20
SEGMENTS_PER_RECORDING = 3  # More would let one much-played recording fill the queue.
SEGMENT_OVERHEAD = 3.0  # Seconds of work that even the shortest segment takes.


class QueuedHit(NamedTuple):
    recording: Recording
    hit: Hit
    search_count: int


class QueuedSegment(NamedTuple):
    """`gain` is the expected errors per second of audio, times one plus the plays and the searches."""

    recording: Recording
    segment: Segment
    error_count: float
    play_count: int
    search_count: int
    gain: float


def list_uncertain_hits(recordings: QuerySet[Recording]) -> list[QueuedHit]:
    """Return doubtful hits of frequent queries, ordered by the searches that they may have misled."""
    hits = _list_frequent_hits(recordings, CERTAIN_CONFIDENCE)
    return sorted(hits, key=lambda item: -item.search_count * (1 - item.hit.confidence))


def list_queued_segments(recordings: QuerySet[Recording]) -> list[QueuedSegment]:
    recordings = recordings.filter(review_progress__error_density__gt=0)
    unreviewed = Passage.objects.filter(tier=Tier.SPEECH, error_count__gt=0).exclude(
        state=PassageState.REVIEWED
    )
    search_counts: Counter[int] = Counter()
    for item in _list_frequent_hits(recordings, confidence_limit=1.0):
        passages = unreviewed.filter(
            recording=item.recording, start__lte=item.hit.start, end__gt=item.hit.start
        )
        search_counts.update(dict.fromkeys(passages.values_list("pk", flat=True), item.search_count))
    passage_ids = set(search_counts)
    play_count = Coalesce("play_statistic__play_count", 0, output_field=FloatField())
    recording_gain = F("review_progress__error_density") * (1.0 + play_count)
    error_density = F("error_count") / (Greatest(F("end") - F("start"), 0.0) + SEGMENT_OVERHEAD)
    for recording_id in recordings.order_by(recording_gain.desc(), "pk").values_list("pk", flat=True)[
        :RECORDING_COUNT
    ]:
        passages = unreviewed.filter(recording=recording_id).order_by(error_density.desc(), "pk")
        passage_ids.update(passages.values_list("pk", flat=True)[:SEGMENTS_PER_RECORDING])

    passages = Passage.objects.filter(pk__in=passage_ids)
    segments = {
        item.passage_id: item.segment for item in load_complete_passages(passages, include_hypotheses=False)
    }
    rows = passages.filter(pk__in=segments).select_related("recording").order_by("pk")
    queue = []
    for row in rows.annotate(
        density=error_density, plays=Coalesce("recording__play_statistic__play_count", 0)
    ):
        gain = row.density * (1 + row.plays + search_counts[row.pk])
        queue.append(
            QueuedSegment(
                row.recording, segments[row.pk], row.error_count, row.plays, search_counts[row.pk], gain
            )
        )
    return sorted(queue, key=lambda item: -item.gain)


def _list_frequent_hits(recordings: QuerySet[Recording], confidence_limit: float) -> list[QueuedHit]:
    """Return the hits that the most frequent queries show first, of those below `confidence_limit`."""
    queue = []
    statistics = QueryStatistic.objects.filter(result_count__gt=0).order_by("-search_count", "pk")
    for statistic in statistics[:QUERY_COUNT]:
        try:
            results = search_archive(SearchRequest(statistic.text, limit=RESULTS_PER_QUERY), OPERATOR).results
        except (QueryError, BackendError):
            continue  # The queue is still of use when it is ordered by errors and plays alone.
        recordings_by_id = recordings.in_bulk([result.recording.id for result in results])
        for result in results:
            if recording := recordings_by_id.get(result.recording.id):
                hits = [hit for hit in result.hits if hit.confidence < confidence_limit][:HITS_PER_RESULT]
                queue += [QueuedHit(recording, hit, statistic.search_count) for hit in hits]
    return queue
