"""Cues to clause structure that span several words: predicates and parenthetical expressions."""

# ruff: noqa: SIM905

from collections.abc import Sequence
from functools import cache

from languages.arabic.segmentation.clitics import PRONOUNS
from languages.arabic.segmentation.terminals import Terminal
from languages.arabic.segmentation.tokenization import compute_key
from languages.tables import read_word_rows

_EXISTENTIALS = frozenset("هناك ثمة ليس ليست".split())
_POSSESSIVES = frozenset("لدي عند".split())


def mark_predicates(terminals: Sequence[Terminal]) -> list[bool]:
    """Mark the verbs, and the words that are likely to be the predicate of a nominal clause."""
    marks = []
    follows_definite = False
    for terminal in terminals:
        # An adjective that modifies a definite noun takes the article too.
        is_bare_adjective = terminal.tag == "ADJ" and not (
            terminal.has_article or terminal.proclitics or terminal.conjunction
        )
        is_pseudo_verb = terminal.stem in _EXISTENTIALS or (
            terminal.stem in _POSSESSIVES and bool(terminal.enclitics)
        )
        marks.append(terminal.is_verb or is_pseudo_verb or (is_bare_adjective and follows_definite))
        follows_definite = terminal.has_article or bool(terminal.enclitics) or terminal.tag == "PRON"
    return marks


def mark_parentheticals(terminals: Sequence[Terminal]) -> list[str]:
    """Return "first", "inside" or "after" for the words in and after a parenthetical expression, else ""."""
    words = tuple(terminal.proclitics + terminal.stem + terminal.enclitics for terminal in terminals)
    marks = [""] * (len(words) + 1)
    expressions = _load_expressions()
    for index, word in enumerate(words):
        for expression in expressions.get(word, ()):
            if words[index : index + len(expression)] == expression:
                marks[index : index + len(expression) + 1] = [
                    "first",
                    *["inside"] * (len(expression) - 1),
                    "after",
                ]
                break
    return marks[:-1]


@cache
def _load_expressions() -> dict[str, list[tuple[str, ...]]]:
    """Index the expressions by their first word, the longest first."""
    expressions: dict[str, list[tuple[str, ...]]] = {}
    for row in sorted(read_word_rows(__file__, "parentheticals.txt"), key=len, reverse=True):
        keys = list(map(compute_key, row))
        for expression in {tuple(key.replace("*", suffix) for key in keys) for suffix in ("", *PRONOUNS)}:
            expressions.setdefault(expression[0], []).append(expression)
    return expressions
