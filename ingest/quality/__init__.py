"""The quality report: faults of a transfer, with their times."""
