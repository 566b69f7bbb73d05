"""Tokens with which programs use the API as a staff account."""

from django.db import models
from django.utils import timezone

from ingest.models.user import User


class ApiToken(models.Model):
    """Written through ingest.administration.tokens. Revoking a token deletes its row."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="api_tokens")
    name = models.CharField(max_length=100)
    checksum = models.CharField(max_length=64, unique=True)  # SHA-256 of the secret, which is not stored.
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
