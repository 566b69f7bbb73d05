"""The phrases of a span, which form the level of the parse tree between units and words."""

from functools import lru_cache
from typing import NamedTuple

from languages.arabic.segmentation.clitics import Analysis
from languages.arabic.segmentation.dialogue import Dialogue, Morpheme, Span
from languages.arabic.segmentation.options import CACHE_SIZE
from languages.arabic.segmentation.terminals import Terminal, assign_phrases, build_terminal
from languages.arabic.segmentation.tokenization import compute_key

# Only noise has more morphemes in one word, and it would fill the cache.
_MAX_MORPHEME_COUNT = 8


class Phrase(NamedTuple):
    """The indexes of a phrase's words in their turn. Disfluencies and punctuation are in no phrase."""

    category: str
    word_indexes: list[int]


def list_phrases(dialogue: Dialogue, span: Span) -> list[Phrase]:
    words = dialogue.turns[span.turn_index].words
    terminals = {
        index: terminal
        for index in range(span.start_index, span.end_index)
        if not words[index].disfluency
        and (terminal := _restore_terminal(words[index].morphemes[:_MAX_MORPHEME_COUNT]))
    }
    phrases: list[Phrase] = []
    for index, (category, is_first) in zip(terminals, assign_phrases(list(terminals.values())), strict=True):
        if is_first:
            phrases.append(Phrase(category, []))
        phrases[-1].word_indexes.append(index)
    return phrases


@lru_cache(CACHE_SIZE)
def _restore_terminal(morphemes: tuple[Morpheme, ...]) -> Terminal | None:
    stems = [morpheme for morpheme in morphemes if morpheme.role == "stem"]
    if not stems or not (stem := compute_key(stems[-1].text)):
        return None
    proclitics, enclitics = (
        tuple(compute_key(morpheme.text) for morpheme in morphemes if morpheme.role == role)
        for role in ("proclitic", "enclitic")
    )
    return build_terminal("".join(proclitics) + stem, Analysis(proclitics, stem, enclitics), stems[-1].upos)
