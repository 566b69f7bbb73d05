"""Resumable uploads and tape captures from a browser."""
