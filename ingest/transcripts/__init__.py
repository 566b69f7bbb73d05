"""Stored transcripts: passages, corrections, chapters and redactions."""
