"""Parses the Range header (RFC 9110, section 14)."""

import re

SINGLE_RANGE = re.compile(r"bytes=([0-9]{0,30})-([0-9]{0,30})", re.IGNORECASE)


def parse_range(header: str, size: int) -> range | None:
    """Return the requested offsets, empty if they are unsatisfiable.

    Return None for a header that a server may ignore: absent, malformed or with several ranges.
    """
    match = SINGLE_RANGE.fullmatch(header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(min(int(first), size), min(int(last) + 1, size) if last else size)
