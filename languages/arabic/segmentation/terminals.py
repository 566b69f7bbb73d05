"""The view of a turn that the unit decoders share: one terminal per fluent word, and its phrase."""

# ruff: noqa: SIM905

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from languages.arabic.segmentation.clitics import CONJUNCTIONS, Analysis
from languages.arabic.segmentation.options import CACHE_SIZE

PHRASE_CATEGORIES = ("GVerb", "GNom", "GPrep", "GAdv", "Conn")
_CLOSED_TAGS = frozenset("AUX PRON ADP PART CCONJ SCONJ INTJ".split())
_VERB_TAGS = ("VERB", "AUX")
RELATIVE_PRONOUNS = frozenset("الذي التي الذين اللذان اللذين اللتان اللتين اللاتي اللواتي اللي".split())
SUBORDINATORS = frozenset("اذا ان لو عندما حيث بينما كي لكن حين اذ ريثما مهما كما لما مما".split())


class Pause(IntEnum):
    """The punctuation before a word."""

    NONE = 0
    COMMA = 1
    FULL_STOP = 2


class Terminal(NamedTuple):
    """A word as the unit decoders see it. `word_class` is the stem for a function word, else its tag."""

    conjunction: str
    proclitics: str
    stem: str
    spelling: str
    tag: str
    enclitics: str
    has_article: bool
    word_class: str

    @property
    def is_verb(self) -> bool:
        return self.tag in _VERB_TAGS


class TerminalTurn(NamedTuple):
    """`word_indexes` gives each terminal's first word. `antecedent_index` is the turn it may continue."""

    terminals: list[Terminal]
    word_indexes: list[int]
    pauses: list[Pause]
    antecedent_index: int | None


@lru_cache(CACHE_SIZE)
def build_terminal(spelling: str, analysis: Analysis, tag: str, conjunction: str = "") -> Terminal:
    """Describe a token whose stem has `tag`. `conjunction` was written as a word of its own before it."""
    proclitics = "".join(analysis.proclitics)
    stem = analysis.stem
    stem_spelling = spelling[len(proclitics) : len(proclitics) + len(stem)]
    if proclitics[:1] in CONJUNCTIONS:
        conjunction, proclitics = proclitics[0], proclitics[1:]
    if stem in RELATIVE_PRONOUNS:
        word_class = "REL"
    elif tag in _CLOSED_TAGS and tag != "AUX":
        word_class = stem
    elif tag == "VERB":
        word_class = "VERB" + ("i" if stem[0] in "يتن" else "a" if stem_spelling[0] in "أآ" else "p")
    else:
        word_class = tag + "d" * analysis.has_article
    enclitics = "".join(analysis.enclitics)
    return Terminal(
        conjunction, proclitics, stem, stem_spelling, tag, enclitics, analysis.has_article, word_class
    )


def assign_phrases(terminals: Sequence[Terminal]) -> list[tuple[str, bool]]:
    """Return the phrase category of each terminal, and whether the terminal opens its phrase."""
    phrases: list[tuple[str, bool]] = []
    category = previous_tag = ""
    for index, terminal in enumerate(terminals):
        tag = terminal.tag
        precedes_verb = index + 1 < len(terminals) and terminals[index + 1].is_verb
        if terminal.word_class == "REL" or terminal.stem in SUBORDINATORS or tag in ("CCONJ", "SCONJ"):
            category, is_first = "Conn", True
        elif terminal.is_verb or (tag == "PART" and precedes_verb):
            category, is_first = "GVerb", category != "GVerb" or previous_tag == "VERB"
        elif tag == "ADP" or terminal.proclitics:
            category, is_first = "GPrep", True
        elif tag in ("ADV", "INTJ", "PART"):
            category, is_first = "GAdv", True
        else:
            is_complete = index and (terminals[index - 1].has_article or terminals[index - 1].enclitics)
            is_first = category not in ("GNom", "GPrep") or bool(is_complete and tag != "ADJ")
            category = "GNom" if is_first else category
        phrases.append((category, is_first or bool(terminal.conjunction)))
        previous_tag = tag
    return phrases
