"""When each recording last changed, for the clients that synchronize with the archive."""

from django.db import models


class Modification(models.Model):
    """Written by ingest.modifications. Times are whole seconds, so clients compare them inclusively."""

    # Without a constraint, so that the row outlives its recording.
    recording = models.OneToOneField(
        "Recording", models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="modification"
    )
    modified_at = models.DateTimeField()  # Any change, so it is for staff only.
    # The other columns change only while visitors can see the recording, and when it is withdrawn.
    public_modified_at = models.DateTimeField(null=True)  # Null if they never could.
    is_withdrawn = models.BooleanField(default=False)
    public_id = models.CharField(max_length=32, blank=True)
    collection_slug = models.CharField(max_length=50, blank=True)

    class Meta:
        # It covers a harvest's order and filters.
        indexes = [
            models.Index(
                fields=["public_id", "public_modified_at", "collection_slug", "is_withdrawn"],
                name="modification_harvest",
            )
        ]

    def __str__(self) -> str:
        return f"modification of recording {self.pk}"
