"""The totals on the dashboard."""

import shutil
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Q, Sum

from ingest.access import OPERATOR, get_visible_recordings
from ingest.models import Access, Master, TranscriptStatus
from ingest.review.progress import get_reviewed_duration

# A recording without speech counts: the decoder has been through it.
TRANSCRIBED_STATUSES = (
    TranscriptStatus.MACHINE,
    TranscriptStatus.IMPORTED,
    TranscriptStatus.REVIEWED,
    TranscriptStatus.NO_SPEECH,
)
LOW_SPACE_BYTE_COUNT = 10 * 1024**3


@dataclass(frozen=True, slots=True)
class ArchiveTotals:
    """Durations are in seconds. Deleted recordings are left out."""

    recording_count: int
    ingested_duration: float
    transcribed_duration: float
    reviewed_duration: float
    published_duration: float


@dataclass(frozen=True, slots=True)
class DiskUsage:
    total_byte_count: int
    free_byte_count: int
    master_byte_count: int

    @property
    def used_byte_count(self) -> int:
        return self.total_byte_count - self.free_byte_count

    @property
    def is_low(self) -> bool:
        return self.free_byte_count < LOW_SPACE_BYTE_COUNT


def compute_totals() -> ArchiveTotals:
    recordings = get_visible_recordings(OPERATOR)
    totals = recordings.aggregate(
        recording_count=Count("pk"),
        ingested_duration=Sum("duration", default=0.0),
        transcribed_duration=Sum(
            "duration", filter=Q(transcript_status__in=TRANSCRIBED_STATUSES), default=0.0
        ),
        published_duration=Sum("duration", filter=Q(access=Access.PUBLIC), default=0.0),
    )
    return ArchiveTotals(reviewed_duration=get_reviewed_duration(recordings), **totals)


def measure_disk_usage() -> DiskUsage:
    """The media directory may be a mount of its own, and does not exist before the first ingest."""
    usage = shutil.disk_usage(settings.MEDIA_ROOT if settings.MEDIA_ROOT.exists() else settings.RAADI_HOME)
    return DiskUsage(
        usage.total, usage.free, Master.objects.aggregate(total=Sum("byte_count", default=0))["total"]
    )
