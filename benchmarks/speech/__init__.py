"""Benchmarks of French and Arabic recognition, language detection, music and the root decoder."""
