"""The outcome of a search, and its documented JSON form."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from search.documents import SPEECH_TIER, RecordingSummary


class MatchType(StrEnum):
    """Members are in order of rank."""

    EXACT = "exact"
    VARIANT = "variant"
    STEM = "stem"
    PHONETIC = "phonetic"


MATCH_RANKS = {match_type: rank for rank, match_type in enumerate(MatchType)}


@dataclass(frozen=True, slots=True)
class Hit:
    """`before + text + after` is an excerpt of the transcript; a page highlights `text`."""

    start: float
    end: float
    text: str
    match_type: MatchType
    confidence: float
    before: str = ""
    after: str = ""
    speaker: str | None = None
    language: str = ""
    tier: str = SPEECH_TIER
    query_key: str = ""  # The word or phrase of the query that matched; see search.query.compute_query_key.


@dataclass(frozen=True, slots=True)
class Result:
    """`hits` are the best of `hit_count` hits, best first. It is empty when only metadata matched."""

    recording: RecordingSummary
    hits: tuple[Hit, ...]
    hit_count: int
    match_type: MatchType

    def get_hit_url(self, hit: Hit) -> str:
        return f"{self.recording.url}?t={hit.start:.2f}"


class FacetCount(NamedTuple):
    value: str
    recording_count: int


@dataclass(frozen=True, slots=True)
class SearchResponse:
    """`facets` covers the `text_count` recordings that match as text, and not the phonetic ones."""

    results: tuple[Result, ...] = ()
    text_count: int = 0
    phonetic_count: int = 0
    # By search.schema.FACET_FIELDS. Years are ascending, and other values the most frequent first.
    facets: dict[str, list[FacetCount]] = field(default_factory=dict)
    min_confidence: float = 0.0  # The threshold that phonetic hits passed.
    did_you_mean: str | None = None

    @property
    def count(self) -> int:
        return self.text_count + self.phonetic_count


def serialize_response(response: SearchResponse) -> dict[str, Any]:
    """Return the JSON form that the command and the API share."""
    return {
        "count": response.count,
        "text_count": response.text_count,
        "phonetic_count": response.phonetic_count,
        "min_confidence": round(response.min_confidence, 3),
        "did_you_mean": response.did_you_mean,
        "results": [_serialize_result(result) for result in response.results],
        "facets": {
            name: [{"value": value, "count": count} for value, count in counts]
            for name, counts in response.facets.items()
        },
    }


def _serialize_result(result: Result) -> dict[str, Any]:
    recording = result.recording
    return {
        "recording": {
            "id": recording.public_id,
            "identifier": recording.identifier or None,
            "title": recording.title,
            "url": recording.url,
            "collection": recording.collection or None,
            "language": recording.language,
            "date": recording.date or None,
            "duration": round(recording.duration, 3),
            "transcript_status": recording.transcript_status,
        },
        "match_type": result.match_type.value,
        "hit_count": result.hit_count,
        "hits": [
            {
                "start": round(hit.start, 3),
                "end": round(hit.end, 3),
                "text": hit.text,
                "match_type": hit.match_type.value,
                "confidence": round(hit.confidence, 3),
                "url": result.get_hit_url(hit),
                "before": hit.before,
                "after": hit.after,
                "speaker": hit.speaker,
                "tier": hit.tier,
                "query_key": hit.query_key,
            }
            for hit in result.hits
        ],
    }
