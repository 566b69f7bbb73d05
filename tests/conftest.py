"""Isolates every test from the user's archive and configuration."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

import django
import pytest
from django.conf import settings as django_settings

SESSION_HOME = Path(tempfile.mkdtemp(prefix="raadi-tests-"))
atexit.register(shutil.rmtree, SESSION_HOME, ignore_errors=True)

for name in ("RAADI_PUBLIC_URL", "RAADI_SEARCH_URL"):
    os.environ.pop(name, None)
os.environ["RAADI_HOME"] = str(SESSION_HOME)
# A test that reaches Whisper without a fixture fails instead of downloading it.
os.environ["RAADI_WHISPER_MODEL"] = str(SESSION_HOME / "no-whisper")
os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
# A file, unlike the default in-memory database, lets a second thread wait for the write lock.
django_settings.DATABASES["default"]["TEST"] = {"NAME": SESSION_HOME / "test.sqlite3"}
django.setup()
# A parallel worker that inherited it would load the settings before it has a RAADI_HOME of its own.
del os.environ["DJANGO_SETTINGS_MODULE"]


@pytest.fixture
def archive(transactional_db, settings, tmp_path):
    """An empty archive: a database, a media directory and an index. Returns its RAADI_HOME."""
    settings.RAADI_HOME = tmp_path / "home"
    settings.MEDIA_ROOT = settings.RAADI_HOME / "media"
    settings.INDEX_DIRECTORY = settings.RAADI_HOME / "index"
    settings.LOCK_DIRECTORY = settings.RAADI_HOME / "locks"
    settings.RAADI_HOME.mkdir()
    return settings.RAADI_HOME


@pytest.fixture(scope="session")
def tiny_model_directory(tmp_path_factory):
    """A value for RAADI_MODEL_DIRECTORY whose Somali model needs no download."""
    from tests.asr.tiny_model import write_tiny_model

    return write_tiny_model(tmp_path_factory.mktemp("models") / "so").parent


@pytest.fixture
def tiny_model(tiny_model_directory, monkeypatch):
    monkeypatch.setenv("RAADI_MODEL_DIRECTORY", str(tiny_model_directory))


@pytest.fixture(scope="session")
def shared_directory(pytestconfig):
    """The public sample data beside the checkout."""
    directory = pytestconfig.rootpath.parent / "shared"
    if not directory.is_dir():
        pytest.skip(f"{directory} is missing")
    return directory


@pytest.fixture(scope="session")
def encoder_graph_path():
    from asr.encoder.cache import get_checkpoint, get_graph_path

    path = get_graph_path(get_checkpoint())
    if not path.is_file():
        pytest.skip("the encoder is missing; `raadi model download` installs it")
    return path


@pytest.fixture
def log_in_client(archive, settings):
    """Returns a function that gives a new client, logged in with a role. `client.user` is its account."""
    from django.test import Client

    from ingest.models import User

    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]  # The default takes 0.3 s.

    def create_client(role, username=None):
        client = Client()
        client.user = User.objects.create(username=username or str(role), role=role)
        client.force_login(client.user)
        return client

    return create_client


@pytest.fixture
def administrator_client(log_in_client):
    return log_in_client("administrator")


@pytest.fixture
def librarian_client(log_in_client):
    return log_in_client("librarian")


@pytest.fixture
def transcriber_client(log_in_client):
    return log_in_client("transcriber")
