"""Time ranges that are withheld from the public."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ingest.models.recording import Recording


class Redaction(models.Model):
    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="redactions")
    start = models.FloatField(_("start"))
    end = models.FloatField(_("end"))
    reason = models.CharField(_("reason"), max_length=500, blank=True)

    class Meta:
        ordering = ["start"]

    def __str__(self) -> str:
        return f"{self.start:.1f} s to {self.end:.1f} s"
