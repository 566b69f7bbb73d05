"""Benchmarks of search. docs/search-benchmarks.md gives their commands and results."""
