"""Somali, in the Latin orthography of 1972."""

CODES = ("so", "som", "somali")
