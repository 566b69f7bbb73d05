"""Exceptions whose messages are shown to users without a traceback."""


class ArchiveError(Exception):
    """Base class of the archive errors that a user can correct."""


class TranscriptError(ArchiveError):
    """A transcript file is unreadable or has no timed text."""


class NotATranscriptError(TranscriptError):
    """A well-formed file holds other data than a transcript, such as JSON metadata."""
