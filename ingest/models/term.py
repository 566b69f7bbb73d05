"""The controlled terms that describe recordings: series, people, genres, subjects and places."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ingest.models.recording import Recording


class TermKind(models.TextChoices):
    SERIES = "series", _("Series")
    PERSON = "person", _("Person")
    GENRE = "genre", _("Genre")
    SUBJECT = "subject", _("Subject")
    PLACE = "place", _("Place")


class Term(models.Model):
    kind = models.CharField(max_length=10, choices=TermKind)
    name = models.CharField(_("name"), max_length=255)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "name"], name="unique_term_name")]

    def __str__(self) -> str:
        return self.name


class RecordingTerm(models.Model):
    """Written through ingest.description.terms, which also writes the outbox entry."""

    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="term_links")
    term = models.ForeignKey(Term, on_delete=models.CASCADE, related_name="links")
    role = models.CharField(max_length=100, blank=True)  # A person's part, such as poet or presenter.

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.term} ({self.role})" if self.role else str(self.term)
