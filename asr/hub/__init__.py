"""Downloading pinned files from the model hub into the per-user cache."""
