"""The archive's database models."""

from ingest.models.audit import AuditEntry
from ingest.models.grant import AccessGrant, GrantStatus
from ingest.models.job import Job, JobKind, JobStatus
from ingest.models.master import Master
from ingest.models.outbox import OutboxEntry
from ingest.models.passage import Passage, StoredAlphabet, Tier
from ingest.models.recording import Access, Collection, Recording, TranscriptStatus
from ingest.models.redaction import Redaction
from ingest.models.site import SiteSettings
from ingest.models.term import RecordingTerm, Term, TermKind
from ingest.models.usage import PlayStatistic, QueryStatistic
from ingest.models.user import Role, User

__all__ = [
    "Access",
    "AccessGrant",
    "AuditEntry",
    "Collection",
    "GrantStatus",
    "Job",
    "JobKind",
    "JobStatus",
    "Master",
    "OutboxEntry",
    "Passage",
    "PlayStatistic",
    "QueryStatistic",
    "Recording",
    "RecordingTerm",
    "Redaction",
    "Role",
    "SiteSettings",
    "StoredAlphabet",
    "Term",
    "TermKind",
    "Tier",
    "TranscriptStatus",
    "User",
]
