"""Exceptions whose messages are shown to users without a traceback."""


class SearchError(Exception):
    """Base class of the errors that a user or an operator can correct."""


class QueryError(SearchError):
    """A query or a search parameter is invalid or exceeds a limit. HTTP status 400."""


class BackendError(SearchError):
    """The index cannot be reached, read or written. HTTP status 503."""
