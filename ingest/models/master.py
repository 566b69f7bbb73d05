"""The preserved original files of a recording."""

from pathlib import Path

from django.db import models

from ingest.access_copy import FRAME_DURATION
from ingest.models.recording import Recording
from ingest.storage import get_master_path


class Master(models.Model):
    """A recording's masters, such as tape sides, follow each other on one timeline."""

    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="masters")
    checksum = models.CharField(max_length=64, unique=True)  # SHA-256, hexadecimal.
    original_name = models.CharField(max_length=1024)
    byte_count = models.BigIntegerField()
    sample_rate = models.PositiveIntegerField()
    channel_count = models.PositiveSmallIntegerField()
    duration = models.FloatField(default=0.0)  # Decoded seconds, not the header's figure.
    # The access copy's position on the recording's timeline, in MP3 frames.
    first_frame = models.PositiveIntegerField(default=0)
    frame_count = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["first_frame"]

    def __str__(self) -> str:
        return self.original_name

    @property
    def path(self) -> Path:
        return get_master_path(self.checksum, self.original_name)

    @property
    def frames(self) -> range:
        return range(self.first_frame, self.first_frame + self.frame_count)

    @property
    def start(self) -> float:
        """Seconds from the start of the recording."""
        return self.first_frame * FRAME_DURATION
