"""The whole pipeline, from the text of a dialogue to its units."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from languages.arabic.segmentation.analysis import Analyzer
from languages.arabic.segmentation.dialogue import Dialogue
from languages.arabic.segmentation.features import LinearModel
from languages.arabic.segmentation.grammars import Grammar
from languages.arabic.segmentation.lexicon import Lexicon
from languages.arabic.segmentation.options import DEFAULT_METHOD, MAX_WORD_COUNT, METHODS
from languages.arabic.segmentation.splitter import Splitter
from languages.arabic.segmentation.tagger import Tagger
from languages.arabic.segmentation.tokenization import WrittenTurn, split_turns
from languages.arabic.segmentation.unit_crf import UnitCrf
from languages.arabic.segmentation.units import build_units
from languages.errors import LanguageError

_MAX_WORD_LENGTH = 500
_MAX_CHARACTERS_PER_WORD = 30
_LONG_WORD = re.compile(rf"(?<!\S)\S{{{_MAX_WORD_LENGTH + 1}}}")


class InputTooLargeError(LanguageError):
    """A dialogue exceeds a limit on its size."""


@dataclass(frozen=True)
class Segmenter:
    lexicon: Lexicon
    splitter_model: LinearModel
    tagger_model: LinearModel
    unit_model: LinearModel
    grammars: Mapping[str, Grammar]

    @cached_property
    def analyzer(self) -> Analyzer:
        splitter, tagger = (
            Splitter(self.lexicon, self.splitter_model),
            Tagger(self.lexicon, self.tagger_model),
        )
        return Analyzer(self.lexicon, splitter, tagger)

    def segment_text(
        self, text: str, method: str = DEFAULT_METHOD, max_word_count: int = MAX_WORD_COUNT
    ) -> Dialogue:
        """Segment `text`, which has one turn per line. Raises InputTooLargeError past `max_word_count`."""
        return self.compare_methods(text, [method], max_word_count)[0]

    def compare_methods(
        self, text: str, methods: Sequence[str], max_word_count: int = MAX_WORD_COUNT
    ) -> list[Dialogue]:
        """Segment `text` with each of `methods`. The results share their turns."""
        check_size(text, max_word_count)
        return self.segment_turns(split_turns(text), methods)

    def segment_turns(self, written_turns: Sequence[WrittenTurn], methods: Sequence[str]) -> list[Dialogue]:
        """Segment turns that are already split into words. There is no limit on their size."""
        if unknown_methods := [method for method in methods if method not in METHODS]:
            raise LanguageError(f"method must be one of {', '.join(METHODS)}, not {unknown_methods[0]!r}")
        turns, terminal_turns = self.analyzer.analyze_turns(written_turns)
        ranges = [range(turn.label_length, len(turn.words)) for turn in turns]
        dialogues = []
        for method in methods:
            decoder = self.grammars.get(method) or UnitCrf(self.unit_model)
            units = build_units(terminal_turns, ranges, decoder.label_turns(terminal_turns))
            dialogues.append(Dialogue(turns, units, method))
        return dialogues


def check_size(text: str, max_word_count: int) -> None:
    """Raise InputTooLargeError if `text` has too many words, lines or characters, or an overlong word."""
    advice = "split it into parts"
    if any(islice(re.finditer(r"\S+", text), max_word_count, max_word_count + 1)):
        raise InputTooLargeError(f"the text has more than {max_word_count:,} words; {advice}")
    if len(text) > (max_length := max_word_count * _MAX_CHARACTERS_PER_WORD):
        raise InputTooLargeError(f"the text has more than {max_length:,} characters; {advice}")
    if max(text.count("\n"), text.count("\r")) > 2 * max_word_count:
        raise InputTooLargeError(f"the text has more than {2 * max_word_count:,} lines; {advice}")
    if _LONG_WORD.search(text):
        raise InputTooLargeError(f"the text has a word of more than {_MAX_WORD_LENGTH} characters")
