"""What the reference corpus says about words and stems."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from languages.arabic.letters import unify_hamza
from languages.arabic.morphology import analyze_word
from languages.arabic.segmentation.clitics import Analysis
from languages.word_cache import cache_by_word

_INFLECTION = re.compile("(?<=..)(?:ة|وا|(?<=...)(?:ات|ون|ين|ان|تين|تان|نا|تم|ت|ا|و))\\Z")
_RADICAL = re.compile("[^اويىةتمنسئءؤ]")


class StemEvidence(NamedTuple):
    tags: str
    coarse_tags: str
    related_tags: str
    verb_tags: str
    attested_forms: str


@dataclass(frozen=True)
class Lexicon:
    """Tables keyed by `Token.key`. A set of tags is a string, the commonest tag first."""

    # The analyses of each word of the annotated corpora, as in "و+كتب+ها", separated by spaces.
    analyses: dict[str, str]
    # Universal tags by bare stem.
    tags: dict[str, str]
    # Tags from corpora with other tag sets, by bare stem.
    coarse_tags: dict[str, str]
    lemmas: dict[str, str]
    # The binary logarithm of each word's count, unannotated text included.
    frequencies: dict[str, int]

    def describe_stem(self, analysis: Analysis) -> StemEvidence:
        """Return the tags of the stem and of its other inflections, and which of its forms occur."""
        stem, words = analysis.bare_stem, self.frequencies
        if stem not in self.tags and stem not in self.coarse_tags and not analysis.has_article:
            # A final ت before a pronoun may belong to a verb or to a plural instead of being ة.
            is_known = (
                analysis.stem in self.tags or analysis.stem in self.coarse_tags or analysis.stem in words
            )
            stem = analysis.stem if is_known and stem not in words else stem
        base = strip_inflection(stem)
        verb = "ي" + base[1:] if base[0] in "انيت" else "ي" + base
        forms = (
            "ال" + stem in words or "وال" + stem in words or "لل" + stem in words or "بال" + stem in words,
            stem + "ها" in words or stem + "ه" in words or stem + "هم" in words,
            base + "ة" in words or "ال" + base + "ة" in words,
            "ب" + stem in words or "ل" + stem in words,
            verb in words or verb + "ون" in words or "س" + verb in words or "و" + verb in words,
            base + "ت" in words or "و" + base + "ت" in words,
        )
        return StemEvidence(
            self.tags.get(stem, ""),
            self.coarse_tags.get(stem, ""),
            self._find_main_tag(base, base + "ة", base + "ات", base + "ت", base + "ا", base + "ين"),
            self._find_main_tag(verb, "ت" + verb[1:], verb + "ون", "ن" + verb[1:]),
            "".join("01"[form] for form in forms),
        )

    def _find_main_tag(self, *stems: str) -> str:
        for table in (self.tags, self.coarse_tags):
            for stem in stems:
                if stem in table:
                    return table[stem].partition(" ")[0]
        return ""


def strip_inflection(stem: str) -> str:
    return _INFLECTION.sub("", stem)


def compute_skeleton(stem: str) -> str:
    """Mask the letters that can only be radicals, which leaves an approximation of the stem's pattern."""
    return _RADICAL.sub("-", stem) if len(stem) < 10 else ""


@cache_by_word
def find_root_span(spelling: str) -> tuple[int, int, bool]:
    """Return how many letters the root analyzer strips at each end, and whether it finds a root."""
    word = unify_hamza(spelling.replace("آ", "أ"))
    start, end, root = analyze_word(word)
    return start, len(word) - end, bool(root)
