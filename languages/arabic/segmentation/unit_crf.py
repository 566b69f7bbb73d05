"""Unit labels from a conditional random field over morphological and dialogue features."""

# ruff: noqa: SIM905

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from languages.arabic.segmentation.clause_cues import mark_parentheticals, mark_predicates
from languages.arabic.segmentation.features import FeatureTemplates, LinearModel, hash_attributes
from languages.arabic.segmentation.options import CACHE_SIZE
from languages.arabic.segmentation.terminals import SUBORDINATORS, Terminal, TerminalTurn
from languages.arabic.segmentation.unit_states import PROJECTION, STATE_IS_PREDICATE, STATE_LABELS, STATES
from languages.arabic.segmentation.units import BOUNDARY_LABELS, Label, score_constraints
from languages.arabic.segmentation.viterbi import FORBIDDEN, decode_sequences

_QUESTION_WORDS = frozenset(
    "اي اين متى كم كيف ماذا لماذا هل وين فين قداش وقتاش امتى ايمتى كام قديش شو".split()
)
_DISTANCE_BUCKETS = (0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7)
_STATE_IS_BOUNDARY = np.array([state.label in BOUNDARY_LABELS and bool(state.context) for state in STATES])
_TEMPLATES = FeatureTemplates(
    "word stem spelling conjunction lead tag class full shape enclitic head ending "
    "from_start from_verb opener opener_verbs first segment_start "
    "to_end to_verb next_verb next_opener "
    "predicate parenthetical to_predicate predicates_left "
    "turn_size reply reply_size antecedent_end antecedent_verb echo reply_end",
    """
    conjunction word stem spelling,conjunction lead tag class full shape full,head tag,enclitic
    word-1 word+1 stem-1 stem+1 word-2 word+2 word-1,word word,word+1 word+1,word+2 word-2,word-1
    class-1 class+1 class-2 class+2 full-1 full+1 shape-1 shape+1 shape-2 shape+2 tag-3 tag+3
    class-1,full full,class+1 class-1,class shape-1,shape shape,shape+1 shape-2,shape-1 shape+1,shape+2
    tag-1,shape,tag+1 tag-2,tag-1,shape shape,tag+1,tag+2 class-2,class-1,tag full,class+1,tag+2
    word,tag+1 word,tag-1 word-1,shape word-1,tag+1 conjunction,tag,ending-1,ending conjunction,tag,word+1
    shape,head,ending-1,tag-1 conjunction,tag,to_verb full,to_verb shape,to_verb,next_verb shape,next_opener
    shape,from_verb full,from_verb class-1,from_verb conjunction,from_verb,to_verb shape,from_start
    from_start,to_end shape,to_end full,from_start shape,opener shape,opener,opener_verbs tag,opener_verbs
    opener,opener_verbs full,opener_verbs shape,shape-1,opener_verbs shape,first,from_verb first,from_start
    shape,segment_start,from_verb shape,segment_start,opener_verbs class-1,to_verb,next_verb
    shape,shape-1,from_verb tag,tag-1,opener,opener_verbs
    parenthetical parenthetical,to_end parenthetical,shape predicate,shape predicate,opener,opener_verbs
    shape,to_predicate to_predicate,predicates_left predicate,predicates_left,opener class,predicates_left
    shape,shape+1,predicate+1 class,class+1,tag-1 predicate,tag-1,enclitic-1 class,from_start,predicates_left
    turn_size turn_size,shape turn_size,to_verb reply reply,shape reply,to_verb reply_size reply_size,shape
    reply_size,to_verb antecedent_end antecedent_end,shape antecedent_verb,shape
    echo echo,shape reply_end reply_end,to_verb
    """,
)


@dataclass(frozen=True)
class UnitCrf:
    model: LinearModel
    # Added to the score of each boundary. The likeliest sequence has fewer boundaries than is best for F1.
    boundary_bias: float = 0.5
    # Added for each embedded unit, for the same reason.
    embedding_bias: float = 1.5

    def label_turns(self, turns: Sequence[TerminalTurn]) -> list[int]:
        scores = self.model.score_rows(compute_features(turns)) @ PROJECTION
        scores += score_constraints(turns)[:, STATE_LABELS] + FORBIDDEN * ~list_possible_states(turns)
        scores += self.boundary_bias * _STATE_IS_BOUNDARY + self.embedding_bias * (
            STATE_LABELS == Label.RESUME
        )
        states = decode_sequences(scores, self.model.transitions, [len(turn.terminals) for turn in turns])
        return STATE_LABELS[states].tolist()


def list_possible_states(turns: Sequence[TerminalTurn]) -> np.ndarray:
    """Return a row per terminal that marks the states which agree with it on being a predicate."""
    is_predicate = np.array([mark for turn in turns for mark in mark_predicates(turn.terminals)], bool)
    return is_predicate[:, None] == STATE_IS_PREDICATE


def compute_features(turns: Sequence[TerminalTurn]) -> np.ndarray:
    """Return a row of feature keys per terminal."""
    rows: list[bytes] = []
    previous: list[Terminal] = []
    for turn in turns:
        if terminals := turn.terminals:
            antecedent = [] if turn.antecedent_index is None else turns[turn.antecedent_index].terminals
            contexts = [_describe_exchange(terminals, previous, antecedent)]
            contexts += [_hash_cached(*[""] * 7)] * (len(terminals) - 1)
            columns = (
                map(_describe_terminal, terminals),
                _describe_left(terminals),
                _describe_right(terminals),
                _describe_cues(terminals),
            )
            rows += map(b"".join, zip(*columns, contexts, strict=True))
            previous = terminals
    return _TEMPLATES.compute_keys(rows, [len(turn.terminals) for turn in turns])


@lru_cache(CACHE_SIZE)
def _hash_cached(*values: object) -> bytes:
    return hash_attributes(values)


@lru_cache(CACHE_SIZE)
def _describe_terminal(terminal: Terminal) -> bytes:
    conjunction, proclitics, stem, spelling, tag, enclitics, has_article, word_class = terminal
    lead = conjunction + proclitics
    has_enclitic = bool(enclitics)
    return hash_attributes(
        (
            *(lead + stem + enclitics, stem, spelling, conjunction, lead, tag, word_class),
            f"{lead} {word_class} {has_enclitic}",
            f"{lead} {tag} {has_article} {has_enclitic}",
            enclitics,
            spelling[0] + ("ت" if stem[-1] == "ت" else "") if terminal.is_verb else "",
            stem[-1] if stem[-1] in "ةتني" else "",
        )
    )


def _is_opener(terminal: Terminal) -> bool:
    return terminal.word_class == "REL" or terminal.stem in SUBORDINATORS


def _describe_left(terminals: list[Terminal]) -> list[bytes]:
    """Describe the words before each terminal: the last verb, and the last word that opens a clause."""
    rows = []
    verb_index = None
    opener, opener_verb_count = "", 0
    first = segment_start = terminals[0].tag
    for index, terminal in enumerate(terminals):
        from_verb = -1 if verb_index is None else _DISTANCE_BUCKETS[min(index - verb_index, 13)]
        from_start = _DISTANCE_BUCKETS[min(index, 13)]
        rows.append(_hash_cached(from_start, from_verb, opener, opener_verb_count, first, segment_start))
        if terminal.conjunction:
            segment_start = terminal.tag
        if _is_opener(terminal):
            opener = "REL" if terminal.word_class == "REL" else terminal.spelling
            opener_verb_count = 0
        elif terminal.is_verb:
            verb_index = index
            if terminal.tag == "VERB":
                opener_verb_count = min(opener_verb_count + 1, 2)
    return rows


def _describe_right(terminals: list[Terminal]) -> list[bytes]:
    """Describe the words after each terminal: the next verb, unless another clause opens before it."""
    rows = []
    verb_index = None
    next_verb = next_opener = ""
    for index in range(len(terminals) - 1, -1, -1):
        terminal = terminals[index]
        to_verb = -1 if verb_index is None else _DISTANCE_BUCKETS[min(verb_index - index, 13)]
        to_end = _DISTANCE_BUCKETS[min(len(terminals) - index, 13)]
        rows.append(_hash_cached(to_end, to_verb, next_verb, next_opener))
        if _is_opener(terminal) or (terminal.conjunction and terminal.tag in ("VERB", "AUX", "PART", "PRON")):
            verb_index, next_verb = None, ""
            next_opener = terminal.conjunction or terminal.word_class
        elif terminal.is_verb:
            verb_index, next_verb, next_opener = (
                index,
                terminal.word_class + "s" * bool(terminal.enclitics),
                "",
            )
    return rows[::-1]


def _describe_cues(terminals: list[Terminal]) -> list[bytes]:
    """Describe each terminal's cues, and the predicates after it up to the next conjunction."""
    rows = []
    distance, predicate_count = -1, 0
    cues = zip(terminals, mark_predicates(terminals), mark_parentheticals(terminals), strict=True)
    for terminal, is_predicate, parenthetical in reversed(list(cues)):
        rows.append(_hash_cached(is_predicate, parenthetical, min(distance, 5), min(predicate_count, 2)))
        if terminal.conjunction:
            distance, predicate_count = -1, 0
        elif is_predicate:
            distance, predicate_count = 1, predicate_count + 1
        elif distance > 0:
            distance += 1
    return rows[::-1]


def _describe_exchange(turn: list[Terminal], reply: list[Terminal], antecedent: list[Terminal]) -> bytes:
    """Describe what decides whether `turn` continues `antecedent` across the other speaker's `reply`."""
    question_word = next((terminal.stem for terminal in reply[:4] if terminal.stem in _QUESTION_WORDS), "")
    has_verb = any(terminal.is_verb for terminal in reply)
    is_answer = any(terminal.stem in _QUESTION_WORDS for terminal in antecedent[:2])
    return hash_attributes(
        (
            (_DISTANCE_BUCKETS[min(len(turn), 13)], any(term.stem in _QUESTION_WORDS for term in turn[:3])),
            (question_word or (reply[0].tag if reply else ""), has_verb),
            (_DISTANCE_BUCKETS[min(len(reply), 13)], has_verb),
            antecedent[-1].tag if antecedent else "none",
            (any(terminal.is_verb for terminal in antecedent), min(len(antecedent), 3), is_answer),
            (
                bool(reply) and reply[0].stem == turn[0].stem,
                bool(reply) and reply[0].proclitics == turn[0].proclitics != "",
            ),
            (reply[-1].word_class if reply else "", len(reply) > 2),
        )
    )
