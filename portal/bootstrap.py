"""Opens the archive in RAADI_HOME, creating and migrating it on first use."""

import os
import secrets
from pathlib import Path

import django
from django.apps import apps
from django.db import connection
from filelock import FileLock

from portal.environment import SECRET_KEY_NAME, get_home_directory


def open_archive() -> None:
    """Set Django up. A command calls this before it imports a module that defines or uses models."""
    if apps.ready:
        return
    with prepare_home_directory():
        django.setup()
        _apply_migrations()


def prepare_home_directory() -> FileLock:
    """Create RAADI_HOME and its secret key, and return the lock that serializes migrations."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    home_directory = get_home_directory()
    # Private recordings must not be readable by the machine's other users.
    home_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(home_directory / "locks" / "setup.lock")
    with lock:
        _create_secret_key(home_directory / SECRET_KEY_NAME)
    return lock


def _create_secret_key(path: Path) -> None:
    if not path.is_file() or not path.stat().st_size:
        path.touch(mode=0o600)
        path.write_text(secrets.token_urlsafe(50), encoding="ascii")


def _apply_migrations() -> None:
    from django.db.migrations.executor import MigrationExecutor

    executor = MigrationExecutor(connection)
    targets = executor.loader.graph.leaf_nodes()
    if executor.migration_plan(targets):
        executor.migrate(targets)
