import runpy

import pytest

from ingest.errors import ArchiveError
from portal.environment import get_public_url


@pytest.mark.parametrize(
    ("value", "expected_url"),
    [
        ("", ""),
        ("HTTPS://Archive.Example.org:443/", "https://archive.example.org"),
        ("http://192.168.1.20:8000", "http://192.168.1.20:8000"),
        ("http://[::1]:8000/", "http://[::1]:8000"),
    ],
)
def test_the_public_url_is_reduced_to_an_origin(monkeypatch, value, expected_url):
    monkeypatch.setenv("RAADI_PUBLIC_URL", value)

    assert get_public_url() == expected_url


@pytest.mark.parametrize("value", ["example.org", "ftp://example.org", "https://example.org/a", "http://a:b"])
def test_an_invalid_public_url_is_refused(monkeypatch, value):
    monkeypatch.setenv("RAADI_PUBLIC_URL", value)

    with pytest.raises(ArchiveError, match="RAADI_PUBLIC_URL"):
        get_public_url()


def test_the_public_url_alone_sets_allowed_hosts_and_csrf_origins(monkeypatch, pytestconfig):
    monkeypatch.setenv("RAADI_PUBLIC_URL", "https://archive.example.org:8443/")

    settings = runpy.run_path(str(pytestconfig.rootpath / "portal" / "settings.py"))

    assert settings["ALLOWED_HOSTS"] == ["localhost", "127.0.0.1", "[::1]", "archive.example.org"]
    assert settings["CSRF_TRUSTED_ORIGINS"] == ["https://archive.example.org:8443"]
