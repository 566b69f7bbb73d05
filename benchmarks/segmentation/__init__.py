"""Benchmarks of Arabic dialogue segmentation."""
