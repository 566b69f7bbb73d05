"""Keeps an uploaded catalog between its preview and its import."""

import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from ingest.errors import CatalogError
from ingest.formats.catalog.reading import Catalog, read_catalog

RETENTION_PERIOD = 24 * 3600  # Seconds.


def store_upload(chunks: Iterable[bytes], name: str) -> str:
    """Return the token of a readable catalog. Raise CatalogError, and keep nothing, for any other file."""
    token = secrets.token_hex(16)
    path = _get_path(token)
    path.parent.mkdir(parents=True, exist_ok=True)
    remove_expired_uploads()
    try:
        with path.open("wb") as file:
            file.writelines(chunks)
        read_catalog(path, name)
    except (CatalogError, OSError):
        path.unlink(missing_ok=True)
        raise
    return token


def read_upload(token: str, name: str) -> Catalog:
    return read_catalog(_get_path(token), name)


def delete_upload(token: str) -> None:
    _get_path(token).unlink(missing_ok=True)


def remove_expired_uploads() -> None:
    for path in _get_path("token").parent.glob("*"):
        with suppress(OSError):  # Another request removed it.
            if path.stat().st_mtime < time.time() - RETENTION_PERIOD:
                path.unlink()


def _get_path(token: str) -> Path:
    return Path(settings.MEDIA_ROOT, "catalogs", token)
