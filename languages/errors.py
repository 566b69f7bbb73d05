"""Exceptions whose messages are shown to users without a traceback."""


class LanguageError(Exception):
    """A spelling table or a text corpus is malformed."""
