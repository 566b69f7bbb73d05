"""Reads and writes catalogs. Every format is read as a table, so one set of column rules serves them all."""
