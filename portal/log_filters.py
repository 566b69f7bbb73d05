"""Keeps the tracebacks of expected events out of the server's log."""

import logging

from django.core.exceptions import DisallowedHost


class AbortedResponseError(Exception):
    """Raised by a streaming response to make the server close the connection."""


class ExpectedErrorFilter(logging.Filter):
    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if isinstance(error, DisallowedHost):
            cause = str(error).partition(" You may need")[0]
            record.msg, record.args = "%s To serve that address, set RAADI_PUBLIC_URL.", (cause,)
            record.exc_info = None
        return not isinstance(error, AbortedResponseError)
