"""Afar, in the Qafar Feera orthography of Djibouti."""

CODES = ("aa", "aar", "afar")
