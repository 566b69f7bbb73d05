"""The archive's database models."""

from ingest.models.job import Job, JobKind, JobStatus
from ingest.models.master import Master
from ingest.models.outbox import OutboxEntry
from ingest.models.passage import Passage, StoredAlphabet
from ingest.models.recording import Access, Collection, Recording, TranscriptStatus

__all__ = [
    "Access",
    "Collection",
    "Job",
    "JobKind",
    "JobStatus",
    "Master",
    "OutboxEntry",
    "Passage",
    "Recording",
    "StoredAlphabet",
    "TranscriptStatus",
]
