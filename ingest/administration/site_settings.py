"""Reads and changes the site settings."""

import hashlib
import io
import struct
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from ingest.models import SiteSettings, User
from ingest.models.audit import record_action

ROW_ID = 1
LOGO_FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MAX_LOGO_BYTE_COUNT = 10_000_000
MAX_LOGO_PIXEL_COUNT = 40_000_000
LOGO_SIZE = (288, 96)  # Twice the largest displayed size, in pixels.


def load_site_settings() -> SiteSettings:
    """Return the stored row, or unsaved defaults. The logo's bytes are read on first access."""
    return SiteSettings.objects.defer("logo").filter(pk=ROW_ID).first() or SiteSettings(pk=ROW_ID)


@transaction.atomic
def update_site_settings(user: User | None, *, logo: bytes | None = None, **values: Any) -> None:
    """Set the fields in `values`. `logo` is an uploaded image: None keeps the current one, b"" removes it.

    Raises ValidationError, keyed by field name.
    """
    if logo is not None:
        content = _encode_logo(logo) if logo else b""
        values |= {"logo": content, "logo_checksum": hashlib.sha256(content).hexdigest() if content else ""}
    row = SiteSettings.objects.update_or_create(pk=ROW_ID, defaults=values)[0]
    row.full_clean()
    record_action(user, "update_site_settings", fields=sorted(values))


def _encode_logo(upload: bytes) -> bytes:
    """Only the pixels of `upload` are kept, so the stored file cannot carry script or metadata."""
    size_error = ValidationError({"logo": _("The logo must be under 10 MB and 40 megapixels.")})
    if len(upload) > MAX_LOGO_BYTE_COUNT:
        raise size_error
    try:
        with Image.open(io.BytesIO(upload), formats=LOGO_FORMATS) as source:
            if source.width * source.height > MAX_LOGO_PIXEL_COUNT:
                raise size_error
            image = ImageOps.exif_transpose(source).convert("RGBA")
    except Image.DecompressionBombError:
        raise size_error from None
    except (OSError, ValueError, SyntaxError, struct.error):
        raise ValidationError({"logo": _("The logo must be a PNG, JPEG, WebP or GIF image.")}) from None
    image.thumbnail(LOGO_SIZE)
    image.info.clear()
    output = io.BytesIO()
    image.save(output, "WEBP", quality=90)
    return output.getvalue()
