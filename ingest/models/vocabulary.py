"""Names and spelling variants that librarians add for search and for the decoder."""

from django.db import models


class VocabularyEntry(models.Model):
    """Written through ingest.review.vocabulary."""

    language = models.CharField(max_length=35)
    text = models.CharField(max_length=100)
    variants = models.JSONField(default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["language", "text"], name="unique_vocabulary_entry")]

    def __str__(self) -> str:
        return self.text


class VocabularyKey(models.Model):
    """One spelling of an entry, in the form by which a query looks it up."""

    entry = models.ForeignKey(VocabularyEntry, on_delete=models.CASCADE, related_name="keys")
    query_key = models.CharField(max_length=255, db_index=True)  # See search.query.compute_query_key.

    def __str__(self) -> str:
        return self.query_key
