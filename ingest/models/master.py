"""The preserved original files of a recording."""

import math
import os
from pathlib import Path

from django.db import models

from ingest.audio.access_copy import FRAME_DURATION
from ingest.audio.storage import (
    get_access_copy_path,
    get_master_path,
    get_peaks_path,
    quote_path,
    unquote_path,
)
from ingest.models.recording import Recording, TranscriptStatus
from ingest.quality.findings import Finding


class Master(models.Model):
    """A recording's masters, such as tape sides, follow each other on one timeline."""

    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="masters")
    checksum = models.CharField(max_length=64, unique=True)  # SHA-256, hexadecimal.
    original_name = models.CharField(max_length=1024)
    side_number = models.PositiveSmallIntegerField(null=True, blank=True)  # 1 for side A.
    quoted_source_path = models.TextField(blank=True)  # Use `source_path`.
    # The directory and file name without the side, which the other sides share. See ingest.matching.
    sibling_key = models.CharField(max_length=64, blank=True, db_index=True)
    is_referenced = models.BooleanField(default=False)  # The archive has no copy, and reads `source_path`.
    byte_count = models.BigIntegerField()
    sample_rate = models.PositiveIntegerField()
    channel_count = models.PositiveSmallIntegerField()
    duration = models.FloatField(default=0.0)  # Decoded seconds, not the header's figure.
    # The access copy's position on the recording's timeline, in MP3 frames.
    first_frame = models.PositiveIntegerField(default=0)
    frame_count = models.PositiveIntegerField(default=0)
    loudness = models.FloatField(null=True, blank=True)  # LUFS of the mono mix; null for silence.
    findings = models.JSONField(default=list, blank=True)  # Fields of Finding, with times in this file.
    # Where this file's words come from: pending, machine or imported.
    transcript_status = models.CharField(max_length=20, default=TranscriptStatus.PENDING.value)

    class Meta:
        ordering = ["first_frame"]

    def __str__(self) -> str:
        return self.original_name

    @property
    def source_path(self) -> Path:
        """Where the file was when it was ingested or last relinked."""
        return unquote_path(self.quoted_source_path)

    @source_path.setter
    def source_path(self, path: Path) -> None:
        self.quoted_source_path = quote_path(path.resolve())

    @property
    def path(self) -> Path:
        """For reading only: a referenced master is the user's own file."""
        return self.source_path if self.is_referenced else get_master_path(self.checksum, self.original_name)

    @property
    def stored_paths(self) -> list[Path]:
        """The files that the archive owns for this master."""
        derived_paths = [get_access_copy_path(self.checksum), get_peaks_path(self.checksum)]
        return derived_paths if self.is_referenced else [self.path, *derived_paths]

    @property
    def is_offline(self) -> bool:
        """A referenced file is absent, as when its disk is unplugged. Playback does not need it."""
        return self.is_referenced and not os.path.isfile(self.path)  # noqa: PTH113 (Path raises on EIO.)

    @property
    def frames(self) -> range:
        return range(self.first_frame, self.first_frame + self.frame_count)

    @property
    def start(self) -> float:
        """Seconds from the start of the recording."""
        return round(self.first_frame * FRAME_DURATION, 3)

    def get_time_range(self) -> tuple[float, float]:
        """Return the part of the timeline that this file's words occupy. The last file's has no end."""
        is_last = not Master.objects.filter(
            recording=self.recording_id, first_frame__gt=self.first_frame
        ).exists()
        return self.start, math.inf if is_last else round(self.frames.stop * FRAME_DURATION, 3)

    def list_findings(self) -> list[Finding]:
        return [Finding(**values, file_start=self.start) for values in self.findings]
