"""Exceptions whose messages are shown to users without a traceback."""


class ArchiveError(Exception):
    """Base class of the archive errors that a user can correct."""


class TranscriptError(ArchiveError):
    """A transcript file is unreadable or has no timed text."""


class NotATranscriptError(TranscriptError):
    """A well-formed file holds other data than a transcript, such as JSON metadata."""


class MetadataError(ArchiveError):
    """A value of the ingest.description.metadata.Metadata field `field_name` is invalid."""

    def __init__(self, message: str, field_name: str) -> None:
        super().__init__(message)
        self.field_name = field_name


class DateError(MetadataError):
    def __init__(self, message: str) -> None:
        super().__init__(message, "date")


class CatalogError(ArchiveError):
    """A catalog file is unreadable."""


class BagError(ArchiveError):
    """A BagIt bag is invalid or cannot be written."""


class CurationError(ArchiveError):
    """A correction, redaction, chapter, suggestion or vocabulary entry is invalid."""

    def __init__(self, message: str, field_name: str = "") -> None:
        super().__init__(message)
        self.field_name = field_name
