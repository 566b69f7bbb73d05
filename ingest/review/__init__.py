"""What librarians review: uncertain segments, suggestions, hits and the vocabulary."""
