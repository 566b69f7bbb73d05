"""CTC beam search over a lexicon trie with a trigram model, compiled with Numba.

A hypothesis is a trie node with a language model context. A negative node spells a word outside the
lexicon and encodes its last two labels. Because spellings have their doubled letters collapsed, a node
absorbs any run of blanks and of its own label.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asr.alphabet import BLANK, FIRST_LETTER, SEPARATOR
from asr.decoder.kernels import compile_inline_kernel, compile_kernel
from asr.decoder.language_model import UNKNOWN_WORD, NgramTable, extend_context, hash_key, score_word
from asr.decoder.lexicon import ROOT, Trie
from asr.viterbi import IMPOSSIBLE


class SearchOptions(NamedTuple):
    """Scores and penalties are in nats of acoustic log-probability."""

    beam_size: int = 400
    beam_threshold: float = 18.0
    label_threshold: float = 8.0  # A letter this far below the frame's best label is not expanded.
    language_model_weight: float = 1.0
    word_score: float = 0.0
    blank_penalty: float = 0.0
    # A head trained on other languages is unsure of word boundaries, so the search may overrule it.
    missing_separator_penalty: float = 3.0
    extra_separator_penalty: float = 3.0
    unknown_word_penalty: float = 5.0
    # Keeps a word from taking a letter across a pause. It is finite because sung vowels are as long.
    long_gap_penalty: float = 6.0


HYPOTHESIS_DTYPE = np.dtype(
    [
        ("context", np.int64),
        ("score", np.float64),
        ("node", np.int32),
        ("trace", np.int32),  # Index of the last trace entry, or -1.
        ("symbol", np.int32),  # Emitted in this frame, and appended to the trace if the hypothesis survives.
        ("start", np.int32),  # First frame of the current word.
        ("end", np.int32),  # One past the frame of its last letter.
    ]
)
# A symbol is a word id, or a negated label. An unknown word's labels precede its UNKNOWN_WORD entry.
TRACE_DTYPE = np.dtype([("parent", np.int32), ("symbol", np.int32), ("start", np.int32), ("end", np.int32)])
CANDIDATES_PER_HYPOTHESIS = 16
SCORE_BIN_COUNT = 256
LONG_GAP_FRAME_COUNT = 25


class _Workspace(NamedTuple):
    """All the memory of one search, so that the compiled code allocates nothing."""

    beam: NDArray[np.void]  # The beam, best first, followed by the word ends that it yields.
    candidates: NDArray[np.void]  # The hypotheses under construction, merged by node and context.
    slots: NDArray[np.int32]  # A hash table of indexes into `candidates`; -1 is empty.
    bin_offsets: NDArray[np.int32]
    letters: NDArray[np.int32]
    trace: NDArray[np.void]
    counters: NDArray[np.void]  # One COUNTERS_DTYPE record.


COUNTERS_DTYPE = np.dtype(
    [("candidate_count", np.int32), ("trace_length", np.int32), ("min_score", np.float64)]
)


TraceEntry = tuple[int, int, int]  # The symbol, its start frame and its end frame.


def search_words(
    log_probs: NDArray[np.float32], trie: Trie, table: NgramTable, options: SearchOptions
) -> list[TraceEntry]:
    """Return the entries of the best hypothesis in order of time."""
    final_beam, trace = search_beam(log_probs, trie, table, options)
    # Prefer a hypothesis between words; without one, the unfinished word is dropped.
    best_index = np.lexsort((final_beam["score"], final_beam["node"] == ROOT))[-1]
    return read_trace(trace, final_beam["trace"][best_index])


def search_beam(
    log_probs: NDArray[np.float32], trie: Trie, table: NgramTable, options: SearchOptions, context: int = 0
) -> tuple[NDArray[np.void], NDArray[np.void]]:
    """Return the final hypotheses and the trace that they index. `context` precedes the first word."""
    capacity = CANDIDATES_PER_HYPOTHESIS * options.beam_size
    workspace = _Workspace(
        beam=np.zeros(2 * options.beam_size, HYPOTHESIS_DTYPE),
        candidates=np.zeros(capacity, HYPOTHESIS_DTYPE),
        slots=np.zeros(2 << capacity.bit_length(), np.int32),
        bin_offsets=np.zeros(SCORE_BIN_COUNT + 1, np.int32),
        letters=np.zeros(log_probs.shape[1], np.int32),
        trace=np.empty(2 * options.beam_size * (len(log_probs) + 1), TRACE_DTYPE),
        counters=np.zeros(1, COUNTERS_DTYPE),
    )
    workspace.beam["trace"], workspace.beam["context"] = -1, context
    # One set of field types means one compilation.
    options = SearchOptions(int(options.beam_size), *map(float, options[1:]))
    return workspace.beam[: _run_search(log_probs, trie, table, options, workspace)], workspace.trace


def read_trace(trace: NDArray[np.void], index: int) -> list[TraceEntry]:
    """Return the entries that lead to `trace[index]`, in order of time."""
    entries = []
    while index >= 0:
        index, symbol, start, end = trace[index].tolist()
        entries.append((symbol, start, end))
    return entries[::-1]


@compile_kernel
def _run_search(
    log_probs: NDArray[np.float32],
    trie: Trie,
    table: NgramTable,
    options: SearchOptions,
    workspace: _Workspace,
) -> int:
    """Return the number of hypotheses in the workspace's beam after the last frame."""
    beam_length = np.int64(1)
    for frame in range(len(log_probs) + 1):
        is_final = frame == len(log_probs)
        is_full = beam_length == options.beam_size and not is_final
        # A word end is cheap to discard if it scores below the worst hypothesis of a full beam.
        _clear_candidates(workspace, workspace.beam[beam_length - 1]["score"] if is_full else IMPOSSIBLE)
        _end_words(beam_length, trie, table, options, workspace)
        total_length = _select_candidates(beam_length, options, workspace)
        if not is_final:
            _clear_candidates(workspace, IMPOSSIBLE)
            _extend_hypotheses(beam_length, total_length, log_probs[frame], frame, trie, options, workspace)
            beam_length = _select_candidates(np.int64(0), options, workspace)
    return total_length


@compile_kernel
def _end_words(
    beam_length: int, trie: Trie, table: NgramTable, options: SearchOptions, workspace: _Workspace
) -> None:
    """Add the candidates at ROOT that result from ending a word without consuming a frame."""
    label_count = len(trie.letter_log_probs)
    for index in range(beam_length):
        hypothesis = workspace.beam[index]
        node, context = hypothesis["node"], hypothesis["context"]
        if node < 0:
            word = UNKNOWN_WORD
            correction = trie.letter_log_probs[-node // label_count, -node % label_count, SEPARATOR]
            correction -= trie.unknown_lookahead
        else:
            word, correction = trie.first_word[node], -trie.lookahead[node]
        while word != 0:
            log_prob = score_word(table, context, word) + correction
            score = hypothesis["score"] + options.language_model_weight * log_prob + options.word_score
            if score > workspace.counters[0]["min_score"]:
                candidate = _claim_candidate(
                    workspace, extend_context(table, context, word), ROOT, score, options
                )
                _link_candidate(candidate, hypothesis["trace"], word, hypothesis["start"], hypothesis["end"])
            word = trie.next_word[word]


@compile_kernel
def _extend_hypotheses(
    beam_length: int,
    total_length: int,
    log_probs: NDArray[np.float32],
    frame: int,
    trie: Trie,
    options: SearchOptions,
    workspace: _Workspace,
) -> None:
    """Add a candidate for every way to consume one frame."""
    label_count, weight, counters = len(log_probs), options.language_model_weight, workspace.counters[0]
    letter_count = _list_plausible_letters(log_probs, options.label_threshold, workspace.letters)
    blank_score = log_probs[BLANK] - options.blank_penalty
    pause_score = max(blank_score, log_probs[SEPARATOR] - options.extra_separator_penalty)
    for index in range(total_length):
        hypothesis, is_word_end = workspace.beam[index], index >= beam_length
        context, node, trace = hypothesis["context"], hypothesis["node"], hypothesis["trace"]
        start, end = hypothesis["start"], hypothesis["end"]
        label = trie.labels[node] if node >= 0 else -node % label_count
        gap_penalty = options.long_gap_penalty if node != ROOT and frame - end > LONG_GAP_FRAME_COUNT else 0.0

        if is_word_end:
            stay_score = log_probs[SEPARATOR]
        elif node == ROOT:
            stay_score = max(blank_score, log_probs[SEPARATOR])
        else:
            stay_score = max(pause_score, log_probs[label] - gap_penalty)
            end = frame + 1 if stay_score > pause_score else end
        candidate = _claim_candidate(workspace, context, node, hypothesis["score"] + stay_score, options)
        _link_candidate(candidate, trace, 0, start, end)

        base_score = hypothesis["score"] - (options.missing_separator_penalty if is_word_end else gap_penalty)
        start = frame if node == ROOT else start
        for letter in workspace.letters[:letter_count]:
            score = base_score + log_probs[letter]
            if score < counters["min_score"] or letter == label:
                continue
            child = trie.children[node, letter] if node >= 0 else ROOT
            if child != ROOT:
                gain = weight * (trie.lookahead[child] - trie.lookahead[node])
                candidate = _claim_candidate(workspace, context, child, score + gain, options)
                _link_candidate(candidate, trace, 0, start, frame + 1)
            if node <= ROOT:
                previous_label = SEPARATOR if node == ROOT else -node // label_count
                score += weight * trie.letter_log_probs[previous_label, label, letter]
                score += (
                    weight * trie.unknown_lookahead - options.unknown_word_penalty if node == ROOT else 0.0
                )
                candidate = _claim_candidate(
                    workspace, context, -(label * label_count + letter), score, options
                )
                _link_candidate(candidate, trace, -letter, start, frame + 1)


@compile_kernel
def _list_plausible_letters(
    log_probs: NDArray[np.float32], threshold: float, letters: NDArray[np.int32]
) -> int:
    best_log_prob = log_probs[0]
    for log_prob in log_probs:
        best_log_prob = max(best_log_prob, log_prob)
    letter_count = 0
    for label in range(FIRST_LETTER, len(log_probs)):
        letters[letter_count] = label
        letter_count += log_probs[label] > best_log_prob - threshold
    return letter_count


@compile_kernel
def _clear_candidates(workspace: _Workspace, min_score: float) -> None:
    for slot in range(len(workspace.slots)):
        workspace.slots[slot] = -1
    workspace.counters[0]["candidate_count"] = 0
    workspace.counters[0]["min_score"] = min_score


@compile_inline_kernel
def _claim_candidate(
    workspace: _Workspace, context: int, node: int, score: float, options: SearchOptions
) -> np.void:
    """Return the candidate to complete, or the last one, which is scratch space, if `score` loses."""
    candidates, slots, counters = workspace.candidates, workspace.slots, workspace.counters[0]
    scratch_index = len(candidates) - 1
    if score <= counters["min_score"]:
        return candidates[scratch_index]
    slot = hash_key(context << 21 ^ node) & (len(slots) - 1)
    while slots[slot] >= 0:
        if candidates[slots[slot]]["node"] == node and candidates[slots[slot]]["context"] == context:
            break
        slot = (slot + 1) & (len(slots) - 1)
    index = slots[slot]
    if index < 0:
        # Hypotheses are extended best first, so a full table turns away the least likely ones.
        index = counters["candidate_count"]
        if index == scratch_index:
            return candidates[scratch_index]
        slots[slot] = index
        counters["candidate_count"] += 1
    elif score <= candidates[index]["score"]:
        return candidates[scratch_index]
    candidate = candidates[index]
    candidate["context"], candidate["node"], candidate["score"] = context, node, score
    counters["min_score"] = max(counters["min_score"], score - options.beam_threshold)
    return candidate


@compile_inline_kernel
def _link_candidate(candidate: np.void, trace: int, symbol: int, start: int, end: int) -> None:
    candidate["trace"], candidate["symbol"], candidate["start"], candidate["end"] = trace, symbol, start, end


@compile_kernel
def _select_candidates(offset: int, options: SearchOptions, workspace: _Workspace) -> int:
    """Copy the best candidates into the beam from `offset` on by a counting sort, and return their end."""
    counters, bin_offsets = workspace.counters[0], workspace.bin_offsets
    candidates = workspace.candidates[: counters["candidate_count"]]
    best_score = IMPOSSIBLE
    for candidate in candidates:
        best_score = max(best_score, candidate["score"])
    bin_width = options.beam_threshold / SCORE_BIN_COUNT
    for score_bin in range(len(bin_offsets)):
        bin_offsets[score_bin] = 0
    for candidate in candidates:
        score_bin = int((best_score - candidate["score"]) / bin_width)
        if score_bin < SCORE_BIN_COUNT:
            bin_offsets[score_bin + 1] += 1
    for score_bin in range(SCORE_BIN_COUNT):
        bin_offsets[score_bin + 1] += bin_offsets[score_bin]
    for candidate in candidates:
        score_bin = int((best_score - candidate["score"]) / bin_width)
        if score_bin < SCORE_BIN_COUNT and bin_offsets[score_bin] < options.beam_size:
            if candidate["symbol"] != 0:
                entry = workspace.trace[counters["trace_length"]]
                entry["parent"], entry["symbol"] = candidate["trace"], candidate["symbol"]
                entry["start"], entry["end"] = candidate["start"], candidate["end"]
                candidate["trace"] = counters["trace_length"]
                counters["trace_length"] += 1
            workspace.beam[offset + bin_offsets[score_bin]] = candidate
            bin_offsets[score_bin] += 1
    return offset + min(bin_offsets[SCORE_BIN_COUNT], options.beam_size)
