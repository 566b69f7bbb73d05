"""Running the archive: accounts, publication, deletion, settings and statistics."""
