"""Reads and validates the environment variables that configure an archive. Imports no Django."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_data_path

from ingest.errors import ArchiveError
from languages import set_spelling_directory

SECRET_KEY_NAME = "secret-key"
DEFAULT_PORTS = {"http": 80, "https": 443}


def get_home_directory() -> Path:
    """Return RAADI_HOME, the directory that holds all of an archive's state."""
    if value := os.environ.get("RAADI_HOME"):
        return Path(value).expanduser().resolve()
    return user_data_path("raadi", appauthor=False) / "archive"


def configure_languages() -> None:
    """Make the archive's own spelling tables apply to indexing, queries and decoding."""
    set_spelling_directory(get_home_directory() / "spelling")


def get_public_url() -> str:
    """Return RAADI_PUBLIC_URL as an origin, without a trailing slash; empty if it is not set."""
    value = os.environ.get("RAADI_PUBLIC_URL", "").strip()
    if not value:
        return ""
    error = ArchiveError(
        f"RAADI_PUBLIC_URL={value!r} is not a scheme and a host without a path, "
        "such as https://archive.example.org or http://192.168.1.20:8000"
    )
    try:
        url = urlsplit(value)
        port = url.port
        host = (url.hostname or "").encode("idna").decode("ascii")
    except ValueError as cause:
        raise error from cause
    if url.scheme not in DEFAULT_PORTS or not host or url.path.strip("/") or url.query or url.username:
        raise error
    origin = f"{url.scheme}://{format_host(host)}"
    return origin if port in (None, DEFAULT_PORTS[url.scheme]) else f"{origin}:{port}"


def format_host(host: str) -> str:
    """Return `host` as written in a URL: an IPv6 address goes in brackets."""
    return f"[{host}]" if ":" in host else host
