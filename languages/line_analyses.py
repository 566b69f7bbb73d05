"""The analyses of a line of text that the command line and the API offer."""

from collections.abc import Callable, Iterable

from languages.language import Language

LINE_ANALYSES: dict[str, Callable[[Language, str], Iterable[str]]] = {
    "normalize": lambda language, line: (token.text for token in language.normalize_text(line)),
    "stems": lambda language, line: (
        language.stem_word(token.text) for token in language.normalize_text(line)
    ),
    "roots": lambda language, line: (
        "-".join(language.extract_roots(token.text)) for token in language.expand_text(line)
    ),
    "phones": lambda language, line: (
        " ".join(language.phonetize_word(token.text)) for token in language.expand_text(line)
    ),
}


def analyze_line(name: str, language: Language, line: str) -> list[str]:
    """Return the non-empty result of LINE_ANALYSES[name] for each word."""
    return list(filter(None, LINE_ANALYSES[name](language, line)))
