"""Exceptions whose messages are shown to users without a traceback."""


class SearchError(Exception):
    """Base class of the errors that a user or an operator can correct."""


class QueryError(SearchError):
    """A query or a search parameter is invalid or exceeds a limit. HTTP status 400."""


class QueryLengthError(QueryError):
    def __init__(self, character_count: int, limit: int) -> None:
        super().__init__(f"The query has {character_count:,} characters; the limit is {limit:,}.")
        self.character_count = character_count
        self.limit = limit


class TermCountError(QueryError):
    def __init__(self, term_count: int, limit: int) -> None:
        super().__init__(f"The query has {term_count} terms; the limit is {limit}.")
        self.term_count = term_count
        self.limit = limit


class BackendError(SearchError):
    """The index cannot be reached, read or written. HTTP status 503.

    `detail` may name hosts and paths, so it is shown to operators and never to visitors.
    """

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.detail = detail

    def describe_for_operator(self) -> str:
        return f"{self} Cause: {self.detail}" if self.detail else str(self)


class MissingIndexError(BackendError):
    def __init__(self) -> None:
        super().__init__("The search index has not been built yet. `raadi reindex` builds it.")
