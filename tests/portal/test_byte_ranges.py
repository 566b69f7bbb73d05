import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from portal.byte_ranges import parse_range


# The first four are the examples of RFC 9110, section 14.1.2.
@pytest.mark.parametrize(
    ("header", "expected_offsets"),
    [
        ("bytes=0-499", range(500)),
        ("bytes=500-999", range(500, 1000)),
        ("bytes=-500", range(9500, 10000)),
        ("bytes=9500-", range(9500, 10000)),
        ("bytes=9999-20000", range(9999, 10000)),
        ("bytes=-20000", range(10000)),
        ("bytes=10000-", range(0)),
        ("bytes=-0", range(0)),
        *((header, None) for header in ["", "bytes=-", "bytes=5-1", "bytes=0-0,-1", "seconds=1-2"]),
    ],
)
def test_ranges_follow_rfc_9110(header, expected_offsets):
    assert parse_range(header, 10000) == expected_offsets


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text("0123456789-, "), st.integers(0, 100))
def test_offsets_stay_inside_the_file(specification, size):
    assert set(parse_range(f"bytes={specification}", size) or ()) <= set(range(size))
