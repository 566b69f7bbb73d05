"""Chapters: the timed index of a recording."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ingest.models.recording import Recording


class Chapter(models.Model):
    """Use ingest.transcripts.chapters, which mirrors it into a passage and applies redactions."""

    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="chapters")
    start = models.FloatField(_("start"))
    title = models.CharField(_("title"), max_length=500)
    summary = models.TextField(_("summary"), blank=True)
    keywords = models.JSONField(_("keywords"), default=list, blank=True)

    end = 0.0  # Not a column: ingest.transcripts.chapters sets it to the next chapter's start.

    class Meta:
        ordering = ["start", "pk"]

    def __str__(self) -> str:
        return self.title
