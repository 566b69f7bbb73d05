"""How the institution presents itself on the portal."""

from django.db import models
from django.utils.translation import gettext_lazy as _


class SiteSettings(models.Model):
    """At most one row, read and written through ingest.administration.site_settings."""

    institution_name = models.CharField(_("institution name"), max_length=200, blank=True)
    about_text = models.TextField(_("about text"), max_length=20_000, blank=True)
    # By interface language code, then by the name of a text field above.
    translations = models.JSONField(default=dict, blank=True)
    example_queries = models.TextField(
        _("example searches"),
        max_length=1000,
        blank=True,
        help_text=_("One per line. Leave empty to choose words from recent recordings."),
    )
    logo = models.BinaryField(default=b"")  # Always a WebP file that Raadi encoded.
    logo_checksum = models.CharField(max_length=64, blank=True, editable=False)

    def __str__(self) -> str:
        return self.institution_name

    def get_text(self, field_name: str, language: str) -> str:
        return self.translations.get(language, {}).get(field_name) or getattr(self, field_name)
