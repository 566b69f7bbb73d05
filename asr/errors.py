"""Exceptions whose messages are shown to users without a traceback."""


class SpeechError(Exception):
    """Base class of the errors that a user can correct."""


class AudioError(SpeechError):
    """A file is missing, empty or has no decodable audio stream."""


class ModelError(SpeechError):
    """A model is unknown, incomplete or cannot be downloaded."""


class ManifestError(SpeechError):
    """A manifest of audio paths and sentences is unreadable."""
