"""Imports catalogs into the archive and exports them. ingest.formats.catalog reads and writes the files."""
