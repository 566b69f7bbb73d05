"""Forced alignment: word times for a known text."""
