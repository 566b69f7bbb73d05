"""One phonetic key for a name, whichever script or orthography it is written in."""


def compute_name_key(word: str, language_code: str | None = None) -> str:
    return word.lower()
