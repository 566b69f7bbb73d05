"""The sample recordings of `raadi demo`. scripts/make_demo_samples.py generates their files."""
