"""The stages before grouping: morphological segmentation, preprocessing and tagging."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from languages.arabic.segmentation.clitics import CONJUNCTIONS, Analysis
from languages.arabic.segmentation.dialogue import Disfluency, Morpheme, Turn, Word
from languages.arabic.segmentation.disfluencies import mark_disfluencies
from languages.arabic.segmentation.lexicon import Lexicon
from languages.arabic.segmentation.numerals import find_numbers
from languages.arabic.segmentation.options import CACHE_SIZE
from languages.arabic.segmentation.splitter import Splitter
from languages.arabic.segmentation.tagger import Tagger
from languages.arabic.segmentation.terminals import Pause, Terminal, TerminalTurn, build_terminal
from languages.arabic.segmentation.tokenization import (
    Token,
    TokenKind,
    WrittenTurn,
    get_punctuation_tag,
    slice_text,
    tokenize_word,
)

_PAUSES = {**dict.fromkeys(",،:", Pause.COMMA), **dict.fromkeys(".!?؟;؛", Pause.FULL_STOP)}
_OPENING_MARKS = ("(", "[", "«", "“")
_DISFLUENCY_TAGS = {Disfluency.HESITATION: "INTJ", Disfluency.FALSE_START: "X"}


class _SpokenTokens(NamedTuple):
    """The tokens of a turn that are not punctuation, with the word and the pause before each."""

    tokens: list[Token]
    word_indexes: list[int]
    pauses: list[Pause]


class Analyzer:
    def __init__(self, lexicon: Lexicon, splitter: Splitter, tagger: Tagger) -> None:
        self._lexicon = lexicon
        self._splitter = splitter
        self._tagger = tagger

    def analyze_turns(self, written_turns: Sequence[WrittenTurn]) -> tuple[list[Turn], list[TerminalTurn]]:
        """Return the analyzed words of each turn, and the terminals that the unit decoders take."""
        spoken_turns = [_collect_tokens(turn) for turn in written_turns]
        analyses = self._splitter.choose_analyses([spoken.tokens for spoken in spoken_turns])
        marks = list(map(self._mark_turn, spoken_turns, analyses))
        tags = self._tag_turns(spoken_turns, analyses, marks)
        turns = list(map(self._build_turn, written_turns, spoken_turns, analyses, marks, tags))
        terminals = list(map(_collect_terminals, written_turns, spoken_turns, analyses, marks, tags))
        return turns, _link_antecedents(written_turns, terminals)

    def _mark_turn(self, spoken: _SpokenTokens, analyses: list[Analysis]) -> list[Disfluency | None]:
        keys = [token.key for token in spoken.tokens]
        cuts = [
            0,
            *(index for index, pause in enumerate(spoken.pauses) if pause == Pause.FULL_STOP),
            len(keys),
        ]
        marks = []
        for start, end in pairwise(cuts):
            marks += mark_disfluencies(keys[start:end], analyses[start:end], self._lexicon.frequencies)
        return marks

    def _tag_turns(
        self,
        spoken_turns: list[_SpokenTokens],
        analyses: list[list[Analysis]],
        marks: list[list[Disfluency | None]],
    ) -> list[list[tuple[str, ...]]]:
        """Tag the fluent tokens of each turn as one sequence, and its disfluent tokens as another."""
        sequences = []
        for spoken, turn_analyses, turn_marks in zip(spoken_turns, analyses, marks, strict=True):
            pairs = list(zip(spoken.tokens, turn_analyses, strict=True))
            sequences.append([pair for pair, mark in zip(pairs, turn_marks, strict=True) if not mark])
            sequences.append([pair for pair, mark in zip(pairs, turn_marks, strict=True) if mark])
        tagged = map(iter, self._tagger.tag_sequences(sequences))
        return [
            [next(disfluent if mark else fluent) for mark in turn_marks]
            for turn_marks, fluent, disfluent in zip(marks, tagged, tagged, strict=True)
        ]

    def _build_turn(
        self,
        written: WrittenTurn,
        spoken: _SpokenTokens,
        analyses: list[Analysis],
        marks: list[Disfluency | None],
        tags: list[tuple[str, ...]],
    ) -> Turn:
        words = []
        number_candidates: list[Analysis | None] = []
        position = 0
        for index, (text, offset) in enumerate(zip(written.words, written.offsets, strict=True)):
            morphemes: tuple[Morpheme, ...] = ()
            canonical, mark, analysis = "", None, None
            for token in tokenize_word(text):
                if token.kind == TokenKind.PUNCTUATION:
                    morphemes += (Morpheme(token.text, get_punctuation_tag(token), "punctuation"),)
                elif index < written.label_length:
                    morphemes += (Morpheme(token.text, "X", "stem"),)
                else:
                    analysis, mark, token_tags = analyses[position], marks[position], tags[position]
                    if mark in _DISFLUENCY_TAGS:
                        analysis, token_tags = Analysis((), token.key, ()), (_DISFLUENCY_TAGS[mark],)
                    morphemes += _build_morphemes(token.text, analysis, token_tags)
                    canonical = self._find_canonical_form(analysis, token_tags[len(analysis.proclitics)])
                    position += 1
            words.append(Word(text, offset, morphemes, canonical, mark))
            number_candidates.append(None if mark else analysis)
        numbers = find_numbers(number_candidates)
        for start, end, value in numbers:
            for index in range(start, end):
                words[index] = words[index]._replace(canonical=str(value) if index == start else "")
        return Turn(words, written.speaker, written.label_length, numbers)

    def _find_canonical_form(self, analysis: Analysis, tag: str) -> str:
        stem = analysis.bare_stem if tag in ("NOUN", "ADJ") else analysis.stem
        return self._lexicon.lemmas.get(f"{stem} {tag}", stem)


def _collect_tokens(turn: WrittenTurn) -> _SpokenTokens:
    spoken = _SpokenTokens([], [], [])
    pause = Pause.NONE
    for index in range(turn.label_length, len(turn.words)):
        for token in tokenize_word(turn.words[index]):
            if token.kind != TokenKind.PUNCTUATION:
                spoken.tokens.append(token)
                spoken.word_indexes.append(index)
                spoken.pauses.append(pause)
                pause = Pause.NONE
            # The period of an abbreviation such as د. ends no sentence, and neither does an ellipsis.
            elif spoken.tokens and (token.key != "." or len(spoken.tokens[-1].key) > 1):
                pause = max(pause, _PAUSES.get(token.key, Pause.NONE))
    return spoken


@lru_cache(CACHE_SIZE)
def _build_morphemes(text: str, analysis: Analysis, tags: tuple[str, ...]) -> tuple[Morpheme, ...]:
    if len(tags) == 1:
        return (Morpheme(text, tags[0], "stem"),)
    pieces = slice_text(text, list(map(len, analysis.keys)))
    return tuple(morpheme for morpheme in map(Morpheme, pieces, tags, analysis.roles) if morpheme.text)


def _collect_terminals(
    written: WrittenTurn,
    spoken: _SpokenTokens,
    analyses: list[Analysis],
    marks: list[Disfluency | None],
    tags: list[tuple[str, ...]],
) -> TerminalTurn:
    """Make one terminal of each fluent word. Disfluencies and a detached conjunction join the next word."""
    terminals: list[Terminal] = []
    start_indexes: list[int] = []
    pauses: list[Pause] = []
    start_index, pause, conjunction = None, Pause.NONE, ""
    for word_index, group in groupby(range(len(analyses)), spoken.word_indexes.__getitem__):
        positions = list(group)
        pause = max(pause, spoken.pauses[positions[0]])
        if start_index is None:
            start_index = word_index - (word_index > 0 and written.words[word_index - 1] in _OPENING_MARKS)
        position = positions[-1]
        token, analysis = spoken.tokens[position], analyses[position]
        if marks[position]:
            continue
        if spoken.tokens[positions[0]].key in CONJUNCTIONS:
            conjunction = spoken.tokens[positions[0]].key
            if len(positions) == 1:
                continue
        tag = tags[position][len(analysis.proclitics)]
        terminals.append(build_terminal(token.spelling, analysis, tag, conjunction))
        start_indexes.append(start_index)
        pauses.append(pause if len(terminals) > 1 else Pause.NONE)
        start_index, pause, conjunction = None, Pause.NONE, ""
    return TerminalTurn(terminals, start_indexes, pauses, None)


def _link_antecedents(written_turns: Sequence[WrittenTurn], turns: list[TerminalTurn]) -> list[TerminalTurn]:
    """Give each turn its speaker's previous turn. Speakers without labels are taken to alternate."""
    last_indexes: dict[str | int, int] = {}
    unlabeled_count = 0
    for index, (written, turn) in enumerate(zip(written_turns, turns, strict=True)):
        if len(written.words) > written.label_length:
            unlabeled_count += written.speaker is None
            speaker = written.speaker or unlabeled_count % 2
            if turn.terminals:
                turns[index] = turn._replace(antecedent_index=last_indexes.get(speaker))
                last_indexes[speaker] = index
    return turns
