"""The archive's database models."""

from ingest.models.audit import AuditEntry
from ingest.models.job import Job, JobKind, JobStatus
from ingest.models.master import Master
from ingest.models.outbox import OutboxEntry
from ingest.models.passage import Passage, StoredAlphabet, Tier
from ingest.models.recording import Access, Collection, Recording, TranscriptStatus
from ingest.models.redaction import Redaction
from ingest.models.term import RecordingTerm, Term, TermKind
from ingest.models.user import Role, User

__all__ = [
    "Access",
    "AuditEntry",
    "Collection",
    "Job",
    "JobKind",
    "JobStatus",
    "Master",
    "OutboxEntry",
    "Passage",
    "Recording",
    "RecordingTerm",
    "Redaction",
    "Role",
    "StoredAlphabet",
    "Term",
    "TermKind",
    "Tier",
    "TranscriptStatus",
    "User",
]
