"""Benchmarks of French and Arabic recognition, language detection and music."""
