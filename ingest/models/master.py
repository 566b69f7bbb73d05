"""The preserved original file of a recording."""

from django.db import models

from ingest.models.recording import Recording


class Master(models.Model):
    recording = models.OneToOneField(Recording, on_delete=models.CASCADE, related_name="master")
    checksum = models.CharField(max_length=64, unique=True)  # SHA-256, hexadecimal.
    original_name = models.CharField(max_length=1024)
    byte_count = models.BigIntegerField()
    sample_rate = models.PositiveIntegerField()
    channel_count = models.PositiveSmallIntegerField()

    def __str__(self) -> str:
        return self.original_name
