"""What the archive hands to the search package: documents to index and passages to match."""

import datetime
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple, Protocol

from asr.posteriors import Posteriors

SPEECH_TIER = "speech"


@dataclass(frozen=True, slots=True)
class RecordingSummary:
    """A recording's metadata. `id` is the primary key and never leaves the archive; `public_id` does."""

    id: int
    public_id: str
    title: str
    language: str
    access: str
    url: str = ""
    identifier: str = ""
    description: str = ""
    collection: str = ""
    date: str = ""  # EDTF, or empty.
    earliest_date: datetime.date | None = None
    transcript_status: str = ""
    duration: float = 0.0


class PassageText(NamedTuple):
    """A passage's words as columns, which load ten times faster than a Word each.

    There is at least one word. Times are milliseconds and confidences are thousandths.
    """

    tier: str  # "speech", "translation" or "chapter".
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
    """`passages` maps ids to words: the speech, each translation, then the chapters, in order of time."""

    recording: RecordingSummary
    passages: Mapping[int, PassageText]
    terms: Mapping[str, Sequence[str]] = field(default_factory=dict)  # By search.schema.TERM_FIELDS.
    other_titles: Sequence[str] = ()
    other_languages: Sequence[str] = ()
    other_texts: Sequence[str] = ()  # The remaining catalog values.
    has_catalog_copy: bool = False  # Whether some viewers may see the metadata but not the passages.


@dataclass(frozen=True, slots=True)
class Visibility:
    """The filter inside every backend query."""

    access_levels: tuple[str, ...]  # Metadata is visible.
    content_levels: tuple[str, ...]  # Passages are visible too.
    granted_ids: tuple[int, ...] = ()  # Recordings whose passages are visible if their metadata is.
    # The remaining two cover the changes that the index still lacks.
    hidden_ids: tuple[int, ...] = ()  # Nothing is visible.
    withheld_ids: tuple[int, ...] = ()  # The indexed passages are not visible.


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

    def load_recordings(
        self, recording_ids: Collection[int], *, needs_content: bool
    ) -> dict[int, RecordingSummary]:
        """Return only the recordings whose metadata, or with `needs_content` passages, the viewer may see."""

    def load_variants(self, query_keys: Collection[str]) -> Mapping[str, Sequence[str]]:
        """Return the other spellings that the archive's vocabulary lists for each key."""

    def load_judgments(self, query_keys: Collection[str]) -> Sequence[Judgment]: ...

    def load_passages(self, passage_ids: Collection[int]) -> dict[int, PassageText]: ...

    def load_candidates(self, passage_ids: Collection[int]) -> Sequence[Candidate]: ...
