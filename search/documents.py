"""What the archive hands to the search package: documents to index and passages to match."""

import datetime
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple, Protocol

from asr.posteriors import Posteriors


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


class PassageText(NamedTuple):
    """A passage's words as columns, which load ten times faster than a Word each.

    There is at least one word. Times are milliseconds and confidences are thousandths.
    """

    language: str
    speaker: str
    letters: str  # The recognizer's open-vocabulary output; empty for supplied text.
    words: Sequence[str]
    starts: Sequence[int]
    ends: Sequence[int]
    confidences: Sequence[int]

    @property
    def text(self) -> str:
        return " ".join(self.words)

    def locate_words(self, offsets: Iterable[int]) -> list[int]:
        """Return the index of the word that each character offset into `text` lies in."""
        word_ends = list(accumulate([len(word) + 1 for word in self.words]))
        return [bisect_right(word_ends, offset) for offset in offsets]

    def get_times(self, first_offset: int, last_offset: int) -> tuple[float, float]:
        """Return the seconds at which the word at `first_offset` starts and the one at `last_offset` ends."""
        first_index, last_index = self.locate_words((first_offset, last_offset))
        return self.starts[first_index] / 1000, self.ends[last_index] / 1000


@dataclass(frozen=True, slots=True)
class RecordingDocument:
    """`passages` maps passage ids to their words, in order of time."""

    recording: RecordingSummary
    passages: Mapping[int, PassageText]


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


class Judgment(NamedTuple):
    """A librarian's verdict on the hits of `query_key` that overlap a time range, in seconds."""

    query_key: str
    recording_id: int
    start: float
    end: float
    is_correct: bool


class ArchiveLoader(Protocol):
    """Reads the database, the source of truth. Ids that do not exist are omitted from each result."""

    def load_recordings(self, recording_ids: Collection[int]) -> dict[int, RecordingSummary]:
        """Return only the recordings that the viewer may see."""

    def load_passages(self, passage_ids: Collection[int]) -> dict[int, PassageText]: ...

    def load_candidates(self, passage_ids: Collection[int]) -> Sequence[Candidate]: ...
