"""Files that arrive from a browser or in the watched directory, until they are ingested."""

from pathlib import Path

from django.conf import settings
from django.db import models
from django.utils import timezone

from ingest.models.job import Job
from ingest.models.recording import Recording, generate_public_id
from ingest.models.user import User


class Upload(models.Model):
    """Files that are ingested together. The bytes received so far are the files in `directory`."""

    public_id = models.CharField(max_length=16, unique=True, default=generate_public_id, editable=False)
    user = models.ForeignKey(User, on_delete=models.SET_NULL, null=True, related_name="+")
    files = models.JSONField()  # The fields of ingest.uploads.receiving.DeclaredFile.
    # The sample rate and channel count of a tape capture, whose one file has no declared size.
    capture_format = models.JSONField(null=True, blank=True)
    options = models.JSONField(default=dict)  # Fields of ingest.pipeline.IngestOptions.
    # The recording that the files are added to, if a person chose one.
    recording = models.ForeignKey(Recording, on_delete=models.SET_NULL, null=True, related_name="+")
    job = models.OneToOneField(Job, on_delete=models.SET_NULL, null=True, related_name="upload")
    stored_recordings = models.ManyToManyField(Recording, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        name = max(self.files, key=lambda file: file["size"])["name"]
        return name + (f" +{len(self.files) - 1}" if len(self.files) > 1 else "")

    @property
    def directory(self) -> Path:
        """Its last part is the title of files that are named only "Side A" and "Side B"."""
        return Path(settings.MEDIA_ROOT, "uploads", self.public_id, f"{self.created_at:%Y-%m-%d}")

    def list_paths(self) -> list[Path]:
        directory = self.directory
        return [directory / file["name"] for file in self.files]


class WatchedItem(models.Model):
    """A recording's files, or a bag, in the watched directory, as they were when they were last queued."""

    key = models.CharField(max_length=64, unique=True)  # A hash of the first path.
    signature = models.CharField(max_length=64)  # A hash of every path, size and modification time.

    def __str__(self) -> str:
        return self.key
