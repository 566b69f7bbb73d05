"""Retrieval: a query in, ranked recordings with timed hits out."""
