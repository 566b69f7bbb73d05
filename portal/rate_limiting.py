"""Fixed-window rate limits that every process of an archive shares.

The counters have a SQLite file of their own, so a check never waits for the archive's write lock.
"""

import ipaddress
import math
import sqlite3
import threading
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from filelock import FileLock

SCHEMA = """
PRAGMA journal_mode=WAL;
PRAGMA synchronous=NORMAL;
CREATE TABLE IF NOT EXISTS counter (key BLOB PRIMARY KEY, count INTEGER, expiry REAL) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS counter_expiry ON counter (expiry);
"""
IPV6_PREFIX_LENGTH = 64  # One subscriber controls at least a whole /64.

_connection_lock = threading.Lock()


@dataclass(frozen=True, slots=True)
class RateLimit:
    name: str
    max_count: int
    period: float  # Seconds from a key's first event until its count is reset.


def get_client_address(request: HttpRequest) -> str:
    """Return the client's IPv4 address or IPv6 network.

    It reads no header: the server applies X-Forwarded-For, and only from settings.TRUSTED_PROXIES.
    """
    try:
        address = ipaddress.ip_address(request.META.get("REMOTE_ADDR", ""))
    except ValueError:
        return ""
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), IPV6_PREFIX_LENGTH), strict=False))


def consume_rate_limit(limit: RateLimit, key: str) -> int:
    """Count one event for `key`. Return 0 if it is allowed, or else the seconds for Retry-After."""
    now, digest = time.time(), _hash_key(limit, key)
    with _connection_lock, _get_connection() as connection:
        connection.execute("DELETE FROM counter WHERE expiry <= ?", [now])
        connection.execute(
            "INSERT INTO counter VALUES (?, 1, ?) ON CONFLICT (key) DO UPDATE SET count = count + 1",
            [digest, now + limit.period],
        )
        count, expiry = connection.execute(
            "SELECT count, expiry FROM counter WHERE key = ?", [digest]
        ).fetchone()
    return math.ceil(expiry - now) if count > limit.max_count else 0


def refund_rate_limit(limit: RateLimit, key: str) -> None:
    """Take back one event, for a limit that counts only failures."""
    with _connection_lock, _get_connection() as connection:
        connection.execute("UPDATE counter SET count = count - 1 WHERE key = ?", [_hash_key(limit, key)])


def clear_rate_limits() -> None:
    with _connection_lock, _get_connection() as connection:
        connection.execute("DELETE FROM counter")


def _hash_key(limit: RateLimit, key: str) -> bytes:
    """The file holds no address or user name."""
    return salted_hmac(limit.name, key, algorithm="sha256").digest()[:16]


def _get_connection() -> sqlite3.Connection:
    return _open_database(settings.LOCK_DIRECTORY / "rate-limits.sqlite3")


@lru_cache(maxsize=1)
def _open_database(path: Path) -> sqlite3.Connection:
    # SQLite does not apply its busy timeout to a change of journal mode. The lock also creates the directory.
    with FileLock(path.with_suffix(".lock")):
        connection = sqlite3.connect(path, timeout=10, isolation_level="IMMEDIATE", check_same_thread=False)
        connection.executescript(SCHEMA)
    return connection
