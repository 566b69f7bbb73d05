"""CTC beam search over a lexicon trie with a trigram model, compiled with Numba.

A hypothesis is a trie node with a language model context. A negative node spells a word outside the
lexicon and encodes its last two labels. Because spellings have their doubled letters collapsed, a node
absorbs any run of blanks and of its own label.
"""

from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import NDArray

from asr.alphabet import BLANK, FIRST_LETTER, SEPARATOR
from asr.decoder.language_model import UNKNOWN_WORD, NgramTable, extend_context, hash_key, score_word
from asr.decoder.lexicon import ROOT, Trie


class SearchOptions(NamedTuple):
    """Scores and penalties are in nats of acoustic log-probability."""

    beam_size: int = 400
    beam_threshold: float = 25.0
    label_threshold: float = 12.0  # A letter this far below the frame's best label is not expanded.
    language_model_weight: float = 1.0
    word_score: float = 0.0
    blank_penalty: float = 0.0
    # A head trained on other languages is unsure of word boundaries, so the search may overrule it.
    missing_separator_penalty: float = 3.0
    extra_separator_penalty: float = 3.0
    unknown_word_penalty: float = 5.0


HYPOTHESIS_DTYPE = np.dtype(
    [
        ("context", np.int64),
        ("score", np.float32),
        ("node", np.int32),
        ("trace", np.int32),  # Index of the last trace entry, or -1.
        ("symbol", np.int32),  # Emitted in this frame, and appended to the trace if the hypothesis survives.
        ("start", np.int32),  # First frame of the current word.
        ("end", np.int32),  # One past the frame of its last letter.
    ]
)
# A symbol is a word id, or a negated label. An unknown word's labels precede its UNKNOWN_WORD entry.
TRACE_DTYPE = np.dtype([("parent", np.int32), ("symbol", np.int32), ("start", np.int32), ("end", np.int32)])
CANDIDATES_PER_HYPOTHESIS = 32


class _Candidates(NamedTuple):
    """The next frame's hypotheses, merged by node and context through a hash table."""

    hypotheses: NDArray[np.void]
    slots: NDArray[np.int32]
    count: NDArray[np.int32]
    min_score: NDArray[np.float32]
    beam_threshold: float


@njit(cache=True, nogil=True)
def search_words(
    log_probs: NDArray[np.float32], trie: Trie, table: NgramTable, options: SearchOptions
) -> NDArray[np.void]:
    """Return the trace entries of the best hypothesis in order of time."""
    capacity = CANDIDATES_PER_HYPOTHESIS * options.beam_size
    slots = np.zeros(1 << int(np.log2(capacity) + 2), np.int32)
    candidates = _Candidates(
        np.zeros(capacity, HYPOTHESIS_DTYPE),
        slots,
        np.zeros(1, np.int32),
        np.zeros(1, np.float32),
        options.beam_threshold,
    )
    beam = np.zeros(1, HYPOTHESIS_DTYPE)
    beam[0]["trace"] = -1
    trace = np.empty(2 * options.beam_size * (len(log_probs) + 1), TRACE_DTYPE)
    trace_length = 0
    for frame in range(len(log_probs)):
        word_ends, trace_length = _end_words(beam, candidates, trie, table, options, trace, trace_length)
        _clear_candidates(candidates)
        _extend_hypotheses(beam, word_ends, log_probs[frame], frame, candidates, trie, options)
        beam, trace_length = _select_beam(candidates, options.beam_size, trace, trace_length)

    best_score, index = -np.inf, beam[0]["trace"]
    # No word may be left unfinished, so word ends compete even if they are below the beam's threshold.
    word_ends, _ = _end_words(beam, candidates, trie, table, options, trace, trace_length, is_final=True)
    for hypothesis in np.concatenate((beam, word_ends)):
        if hypothesis["node"] == ROOT and hypothesis["score"] > best_score:
            best_score, index = hypothesis["score"], hypothesis["trace"]
    indexes = []
    while index >= 0:
        indexes.append(index)
        index = trace[index]["parent"]
    return trace[np.array(indexes[::-1], np.int64)]


@njit(cache=True, nogil=True)
def _end_words(
    beam: NDArray[np.void],
    candidates: _Candidates,
    trie: Trie,
    table: NgramTable,
    options: SearchOptions,
    trace: NDArray[np.void],
    trace_length: int,
    is_final: bool = False,
) -> tuple[NDArray[np.void], int]:
    """Return the hypotheses at ROOT that result from ending a word without consuming a frame."""
    _clear_candidates(candidates)
    if not is_final:
        candidates.min_score[0] = beam[-1]["score"] if len(beam) == options.beam_size else -np.inf
    label_count = len(trie.letter_log_probs)
    for hypothesis in beam:
        node, context = hypothesis["node"], hypothesis["context"]
        if node < 0:
            word = UNKNOWN_WORD
            correction = trie.letter_log_probs[-node // label_count, -node % label_count, SEPARATOR]
        else:
            word, correction = trie.first_word[node], -trie.lookahead[node]
        while word != 0:
            log_prob = score_word(table, context, word) + correction
            score = hypothesis["score"] + options.language_model_weight * log_prob + options.word_score
            if score > candidates.min_score[0]:
                next_context = extend_context(table, context, word)
                start, end = hypothesis["start"], hypothesis["end"]
                _add_candidate(candidates, next_context, score, ROOT, hypothesis["trace"], word, start, end)
            word = trie.next_word[word]
    return _select_beam(candidates, options.beam_size, trace, trace_length)


@njit(cache=True, nogil=True)
def _extend_hypotheses(
    beam: NDArray[np.void],
    word_ends: NDArray[np.void],
    log_probs: NDArray[np.float32],
    frame: int,
    candidates: _Candidates,
    trie: Trie,
    options: SearchOptions,
) -> None:
    """Add every way to consume one frame to `candidates`."""
    label_count, weight = len(log_probs), options.language_model_weight
    letters = np.flatnonzero(log_probs[FIRST_LETTER:] > log_probs.max() - options.label_threshold)
    letters += FIRST_LETTER
    blank_score = log_probs[BLANK] - options.blank_penalty
    pause_score = max(blank_score, log_probs[SEPARATOR] - options.extra_separator_penalty)
    for index in range(len(beam) + len(word_ends)):
        is_word_end = index >= len(beam)
        hypothesis = word_ends[index - len(beam)] if is_word_end else beam[index]
        context, score, node = hypothesis["context"], hypothesis["score"], hypothesis["node"]
        trace, start, end = hypothesis["trace"], hypothesis["start"], hypothesis["end"]
        label = trie.labels[node] if node >= 0 else -node % label_count

        if is_word_end:
            stay_score = log_probs[SEPARATOR]
        elif node == ROOT:
            stay_score = max(blank_score, log_probs[SEPARATOR])
        else:
            stay_score = max(pause_score, log_probs[label])
            end = frame + 1 if log_probs[label] > pause_score else end
        _add_candidate(candidates, context, score + stay_score, node, trace, 0, start, end)

        score -= options.missing_separator_penalty if is_word_end else 0.0
        start = frame if node == ROOT else start
        for letter in letters:
            letter_score = score + log_probs[letter]
            if letter_score < candidates.min_score[0] or letter == label:
                continue
            if node >= 0 and trie.children[node, letter] != ROOT:
                child = trie.children[node, letter]
                child_score = letter_score + weight * (trie.lookahead[child] - trie.lookahead[node])
                _add_candidate(candidates, context, child_score, child, trace, 0, start, frame + 1)
            if node <= ROOT:
                previous_label = SEPARATOR if node == ROOT else -node // label_count
                letter_score += weight * trie.letter_log_probs[previous_label, label, letter]
                letter_score -= options.unknown_word_penalty if node == ROOT else 0.0
                child = -(label * label_count + letter)
                _add_candidate(candidates, context, letter_score, child, trace, -letter, start, frame + 1)


@njit(cache=True, nogil=True)
def _clear_candidates(candidates: _Candidates) -> None:
    candidates.slots[:] = -1
    candidates.count[0] = 0
    candidates.min_score[0] = -np.inf


@njit(cache=True, nogil=True, inline="always")
def _add_candidate(
    candidates: _Candidates,
    context: int,
    score: float,
    node: int,
    trace: int,
    symbol: int,
    start: int,
    end: int,
) -> None:
    if score > candidates.min_score[0]:
        hypotheses, slots = candidates.hypotheses, candidates.slots
        slot = hash_key(context << 21 ^ node) & (len(slots) - 1)
        while slots[slot] >= 0 and (
            hypotheses[slots[slot]]["node"] != node or hypotheses[slots[slot]]["context"] != context
        ):
            slot = (slot + 1) & (len(slots) - 1)
        # Hypotheses are extended best first, so a full table turns away the least likely ones.
        if slots[slot] < 0 and candidates.count[0] < len(hypotheses):
            slots[slot] = candidates.count[0]
            candidates.count[0] += 1
            hypotheses[slots[slot]]["score"] = -np.inf
        if slots[slot] >= 0 and score > hypotheses[slots[slot]]["score"]:
            hypothesis = hypotheses[slots[slot]]
            hypothesis["context"], hypothesis["score"], hypothesis["node"] = context, score, node
            hypothesis["trace"], hypothesis["symbol"] = trace, symbol
            hypothesis["start"], hypothesis["end"] = start, end
            candidates.min_score[0] = max(candidates.min_score[0], score - candidates.beam_threshold)


@njit(cache=True, nogil=True)
def _select_beam(
    candidates: _Candidates, beam_size: int, trace: NDArray[np.void], trace_length: int
) -> tuple[NDArray[np.void], int]:
    """Return the best candidates, best first, and append the symbols that they emitted to `trace`."""
    hypotheses = candidates.hypotheses[: candidates.count[0]]
    scores = np.ascontiguousarray(hypotheses["score"])
    min_score = candidates.min_score[0]
    if len(scores) > beam_size:
        min_score = max(min_score, np.partition(scores, len(scores) - beam_size)[len(scores) - beam_size])
    indexes = np.flatnonzero(scores >= min_score)
    beam = hypotheses[indexes[np.argsort(-scores[indexes])[:beam_size]]]
    for hypothesis in beam:
        if hypothesis["symbol"] != 0:
            entry = trace[trace_length]
            entry["parent"], entry["symbol"] = hypothesis["trace"], hypothesis["symbol"]
            entry["start"], entry["end"] = hypothesis["start"], hypothesis["end"]
            hypothesis["trace"] = trace_length
            trace_length += 1
    return beam, trace_length
