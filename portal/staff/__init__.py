"""The pages from which librarians run the archive."""
