"""Word, character and root error rates."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from asr.errors import ManifestError
from languages import Language


@dataclass(frozen=True, slots=True)
class ErrorRates:
    """Fractions of the reference's length. All but `normalized_wer` keep the spelling as written."""

    wer: float
    cer: float
    root_error_rate: float
    normalized_wer: float
    word_count: int


def compute_error_rates(
    references: Sequence[str], hypotheses: Sequence[str], language: Language
) -> ErrorRates:
    """Compare texts in lower case, without punctuation, and with numbers written as words."""

    def split_words(text: str) -> list[str]:
        return [token.text for token in language.expand_text(text)]

    word_count = sum(len(split_words(reference)) for reference in references)
    if word_count == 0:
        raise ManifestError("The reference sentences contain no words")

    def compute_rate(split_units: Callable[[str], Sequence[str]]) -> float:
        reference_units = [split_units(reference) for reference in references]
        pairs = zip(reference_units, map(split_units, hypotheses), strict=True)
        return sum(Levenshtein.distance(*pair) for pair in pairs) / max(1, sum(map(len, reference_units)))

    return ErrorRates(
        wer=compute_rate(split_words),
        cer=compute_rate(lambda text: " ".join(split_words(text))),
        root_error_rate=compute_rate(
            lambda text: [root for word in split_words(text) for root in language.extract_roots(word)]
        ),
        normalized_wer=compute_rate(lambda text: [token.text for token in language.normalize_text(text)]),
        word_count=word_count,
    )
