"""Ordered rewrite rules, the form in which languages declare their letter-level knowledge."""

import re
from functools import cached_property


class Substitutions:
    """Pairs of a regular expression and its replacement, compiled on first use and applied in order."""

    def __init__(self, *rules: tuple[str, str]) -> None:
        self._rules = rules

    def rewrite_text(self, text: str) -> str:
        for pattern, replacement in self._compiled_rules:
            # A search that fails, as most do, costs less than a substitution that finds nothing.
            if pattern.search(text):
                text = pattern.sub(replacement, text)
        return text

    @cached_property
    def _compiled_rules(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern), replacement) for pattern, replacement in self._rules]
