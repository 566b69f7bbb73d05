"""One phonetic key for a name, whichever script or orthography it is written in."""

from languages.names.keys import compute_name_key, is_known_name

__all__ = ["compute_name_key", "is_known_name"]
