import os
import subprocess
import sys

import pytest

from portal.rate_limiting import RateLimit, consume_rate_limit, get_client_address

COUNTING_SCRIPT = """
from portal.bootstrap import prepare_home_directory
from portal.rate_limiting import RateLimit, consume_rate_limit
prepare_home_directory()
print(sum(not consume_rate_limit(RateLimit("test", 300, 600), "key") for _ in range(200)))
"""


def test_processes_share_one_count(tmp_path):
    environment = os.environ | {"RAADI_HOME": str(tmp_path)}
    command = [sys.executable, "-c", COUNTING_SCRIPT]
    processes = [subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) for _ in range(2)]
    assert sum(int(process.communicate(timeout=120)[0]) for process in processes) == 300


def test_limits_and_keys_are_independent(settings, tmp_path):
    settings.LOCK_DIRECTORY = tmp_path
    first, second = RateLimit("first", 1, 60), RateLimit("second", 1, 60)
    events = [(first, "a"), (first, "b"), (second, "a"), (first, "a")]
    assert [consume_rate_limit(*event) > 0 for event in events] == [False, False, False, True]


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("192.0.2.7", "192.0.2.7"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("2001:db8:0:1:aaaa::5", "2001:db8:0:1::/64"),
        ("fe80::1%eth0", "fe80::/64"),
        ("unknown", ""),
    ],
)
def test_client_address_ignores_headers(rf, address, expected):
    request = rf.get("/", REMOTE_ADDR=address, headers={"X-Forwarded-For": "198.51.100.1"})
    assert get_client_address(request) == expected
