"""Arabic proclitics and suffixes, each with a cost and the word classes that take it. Hamza is written أ."""

from itertools import product

_DEFINITE_NOUN, _OTHER_NOUN, VERB, PARTICLE = 1, 2, 4, 8
NOUN = _DEFINITE_NOUN | _OTHER_NOUN
ANY_CLASS = NOUN | VERB | PARTICLE

Affixes = dict[str, tuple[float, int]]


def _declare_affixes(cost: float, word_classes: int, affixes: str) -> list[tuple[str, float, int]]:
    return [(affix, cost, word_classes) for affix in affixes.split(" ")]


def _combine_slots(*slot_sequences: tuple[list[tuple[str, float, int]], ...]) -> Affixes:
    """Concatenate one affix of each slot, in every way. Homographs get the lowest cost and all classes."""
    affixes: Affixes = {}
    for slots in slot_sequences:
        for (first, first_cost, first_classes), (second, second_cost, second_classes) in product(*slots):
            if word_classes := first_classes & second_classes:
                cost, known_classes = affixes.get(first + second, (float("inf"), 0))
                affixes[first + second] = (min(cost, first_cost + second_cost), known_classes | word_classes)
    return affixes


_NONE = _declare_affixes(0, ANY_CLASS, "")
_CONJUNCTIONS = _NONE + _declare_affixes(1.1, ANY_CLASS, "و") + _declare_affixes(1.9, ANY_CLASS, "ف")
_PARTICLES = [
    *_declare_affixes(0, _OTHER_NOUN | VERB | PARTICLE, ""),
    *_declare_affixes(-0.8, _DEFINITE_NOUN, "ال"),
    *_declare_affixes(0, _DEFINITE_NOUN, "بال لل كال"),
    *_declare_affixes(1.6, _OTHER_NOUN | PARTICLE, "ب"),
    *_declare_affixes(1.6, _OTHER_NOUN | VERB | PARTICLE, "ل"),
    *_declare_affixes(2.8, _OTHER_NOUN | PARTICLE, "ك"),
    *_declare_affixes(2.8, VERB, "س"),
]
PREFIXES = _combine_slots((_CONJUNCTIONS, _PARTICLES))

_TAKES_PRONOUN = _OTHER_NOUN | VERB | PARTICLE
_PRONOUNS = [
    *_declare_affixes(1.2, _TAKES_PRONOUN, "ه ها هم هما"),
    *_declare_affixes(1.8, _TAKES_PRONOUN, "نا كم"),
    *_declare_affixes(2.4, _TAKES_PRONOUN, "ك هن كما ي"),
    *_declare_affixes(2.6, VERB | PARTICLE, "ني"),
]
_FINAL_ENDINGS = [
    *_declare_affixes(0.3, NOUN, "ة"),
    *_declare_affixes(1.2, NOUN, "ه ات ية يه"),
    *_declare_affixes(1.5, NOUN, "ي يات يين يون"),
    *_declare_affixes(1.5, NOUN | VERB, "ون ين"),
    *_declare_affixes(1.7, _OTHER_NOUN | VERB, "ا"),
    *_declare_affixes(1.4, VERB, "ت وا"),
    *_declare_affixes(2.3, NOUN | VERB, "ان"),
    *_declare_affixes(2.3, NOUN, "تان تين يا"),
    *_declare_affixes(3.2, VERB, "تم تما ن تا"),
    *_declare_affixes(3.5, _OTHER_NOUN, "و تي"),
]
# The forms that endings take before a pronoun.
_BOUND_ENDINGS = [
    *_NONE,
    *_declare_affixes(0.7, _OTHER_NOUN | VERB, "ت"),
    *_declare_affixes(1.2, _OTHER_NOUN, "ات يت يات"),
    *_declare_affixes(2.0, _OTHER_NOUN | VERB, "و ون نا"),
    *_declare_affixes(2.8, _OTHER_NOUN | VERB, "ي ا تي تمو"),
]
SUFFIXES = _combine_slots((_NONE + _FINAL_ENDINGS, _NONE), (_BOUND_ENDINGS, _PRONOUNS))
