"""Keeps the archive intact over time: fixity checks, consistency checks and BagIt bags."""
