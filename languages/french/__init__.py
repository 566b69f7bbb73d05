"""French."""

CODES = ("fr", "fra", "fre", "french")
