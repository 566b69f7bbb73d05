"""Arabic, standard and classical, with or without diacritics."""

CODES = ("ar", "ara", "arb", "arabic")
