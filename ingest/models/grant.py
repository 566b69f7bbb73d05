"""Requests for the audio and transcript of a catalog-only recording, and the links that answer them."""

import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ingest.models.recording import Recording


def generate_grant_token() -> str:
    return secrets.token_hex(16)


class GrantStatus(models.TextChoices):
    REQUESTED = "requested", _("Requested")
    GRANTED = "granted", _("Granted")
    DECLINED = "declined", _("Declined")
    REVOKED = "revoked", _("Revoked")


class AccessGrant(models.Model):
    recording = models.ForeignKey(Recording, on_delete=models.CASCADE, related_name="grants")
    name = models.CharField(_("name"), max_length=200)
    contact = models.CharField(_("email address or phone number"), max_length=200, blank=True)
    purpose = models.TextField(_("purpose"), max_length=2000, blank=True)
    status = models.CharField(max_length=10, choices=GrantStatus, default=GrantStatus.REQUESTED)
    token = models.CharField(max_length=32, unique=True, default=generate_grant_token, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.name

    @property
    def is_active(self) -> bool:
        return self.status == GrantStatus.GRANTED and bool(
            self.expires_at and self.expires_at > timezone.now()
        )
