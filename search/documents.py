"""What the archive hands to the search package: documents to index and passages to match."""

import datetime
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from asr.posteriors import Posteriors
from asr.transcript import Segment


@dataclass(frozen=True, slots=True)
class RecordingSummary:
    """A recording's metadata. `id` is the primary key and never leaves the archive; `public_id` does."""

    id: int
    public_id: str
    title: str
    language: str
    access: str
    url: str = ""
    description: str = ""
    collection: str = ""
    date: str = ""  # YYYY, YYYY-MM, YYYY-MM-DD or empty.
    earliest_date: datetime.date | None = None
    subjects: tuple[str, ...] = ()
    transcript_status: str = ""
    duration: float = 0.0


@dataclass(frozen=True, slots=True)
class RecordingDocument:
    """`passages` maps passage ids to segments, in order of time."""

    recording: RecordingSummary
    passages: Mapping[int, Segment]


@dataclass(frozen=True, slots=True)
class Visibility:
    """The filter inside every backend query. `hidden_ids` covers changes that the index still lacks."""

    access_levels: tuple[str, ...]
    hidden_ids: tuple[int, ...] = ()


class Candidate(NamedTuple):
    """The part of a passage that keyword spotting reads. Text that was not decoded has no posteriors."""

    passage_id: int
    recording_id: int
    start: float
    language: str
    text: str
    posteriors: Posteriors | None


class ArchiveLoader(Protocol):
    """Reads the database, the source of truth. Ids that do not exist are omitted from each result."""

    def load_recordings(self, recording_ids: Collection[int]) -> dict[int, RecordingSummary]:
        """Return only the recordings that the viewer may see."""

    def load_segments(self, passage_ids: Collection[int]) -> dict[int, Segment]: ...

    def load_candidates(self, passage_ids: Collection[int]) -> Sequence[Candidate]: ...
