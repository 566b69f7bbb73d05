"""Connects the archive to the search package, and lists recordings for browsing."""
