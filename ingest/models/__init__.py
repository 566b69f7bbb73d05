"""The archive's database models."""

from ingest.models.audit import AuditEntry
from ingest.models.chapter import Chapter
from ingest.models.grant import AccessGrant, GrantStatus
from ingest.models.hit_judgment import HitJudgment
from ingest.models.job import Job, JobPriority, JobStatus
from ingest.models.master import Master
from ingest.models.modification import Modification
from ingest.models.outbox import OutboxEntry
from ingest.models.passage import Passage, PassageState, StoredAlphabet, Tier
from ingest.models.preservation import EventKind, EventOutcome, PreservationEvent
from ingest.models.recording import Access, Collection, Recording, TranscriptStatus
from ingest.models.redaction import Redaction
from ingest.models.review_progress import ReviewProgress
from ingest.models.revision import Revision, RevisionKind
from ingest.models.site import SiteSettings
from ingest.models.suggestion import Suggestion, SuggestionStatus
from ingest.models.term import RecordingTerm, Term, TermKind
from ingest.models.token import ApiToken
from ingest.models.upload import Upload, WatchedItem
from ingest.models.usage import PlayStatistic, QueryStatistic
from ingest.models.user import Role, User
from ingest.models.vocabulary import VocabularyEntry, VocabularyKey

__all__ = [
    "Access",
    "AccessGrant",
    "ApiToken",
    "AuditEntry",
    "Chapter",
    "Collection",
    "EventKind",
    "EventOutcome",
    "GrantStatus",
    "HitJudgment",
    "Job",
    "JobPriority",
    "JobStatus",
    "Master",
    "Modification",
    "OutboxEntry",
    "Passage",
    "PassageState",
    "PlayStatistic",
    "PreservationEvent",
    "QueryStatistic",
    "Recording",
    "RecordingTerm",
    "Redaction",
    "ReviewProgress",
    "Revision",
    "RevisionKind",
    "Role",
    "SiteSettings",
    "StoredAlphabet",
    "Suggestion",
    "SuggestionStatus",
    "Term",
    "TermKind",
    "Tier",
    "TranscriptStatus",
    "Upload",
    "User",
    "VocabularyEntry",
    "VocabularyKey",
    "WatchedItem",
]
