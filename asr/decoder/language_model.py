"""A back-off trigram model: its file format and its hashed lookup."""

from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from asr.decoder.kernels import compile_kernel
from asr.errors import ModelError

# Word id 0 stands for "no word", so that n-grams of all orders share one key space.
NO_WORD = 0
UNKNOWN_WORD = 1
SENTENCE_START = 2
SENTENCE_END = 3
SPECIAL_WORDS = ("", "<unk>", "<s>", "</s>")
WORD_BITS = 21
WORD_MASK = (1 << WORD_BITS) - 1

ENTRY_DTYPE = np.dtype([("key", np.int64), ("log_prob", np.float32), ("backoff", np.float32)])
LOG_PROB_STEP = 0.1

# An open-addressing hash table of ENTRY_DTYPE whose size is a power of two. Key 0 marks an empty slot.
NgramTable = NDArray[np.void]


@dataclass(frozen=True)
class LanguageModel:
    """`keys` are sorted n-grams, packed as WORD_BITS per word id. Scores are natural logarithms."""

    words: tuple[str, ...]  # Starts with SPECIAL_WORDS.
    keys: NDArray[np.int64]
    log_probs: NDArray[np.float32]
    backoffs: NDArray[np.float32]

    def count_ngrams(self) -> list[int]:
        bounds = np.searchsorted(self.keys, [0, 1 << WORD_BITS, 1 << 2 * WORD_BITS, np.iinfo(np.int64).max])
        return np.diff(bounds).tolist()

    def get_unigram_log_probs(self) -> NDArray[np.float32]:
        """Return one score per word id."""
        return np.insert(self.log_probs[: len(self.words) - 1], NO_WORD, -np.inf)

    def build_table(self) -> NgramTable:
        table = np.zeros(1 << (len(self.keys) * 3 // 2).bit_length(), ENTRY_DTYPE)
        _fill_table(table, self.keys, self.log_probs, self.backoffs)
        return table


def write_language_model(model: LanguageModel, path: Path) -> None:
    """Write delta-coded keys as byte planes and 8-bit scores, which compress to about 4 bytes per n-gram."""
    deltas = np.diff(model.keys, prepend=0).astype("<i8")
    np.savez_compressed(
        path,
        words=np.frombuffer("\n".join(model.words).encode(), np.uint8),
        key_planes=np.ascontiguousarray(deltas.view(np.uint8).reshape(-1, 8).T),
        costs=np.clip(np.rint(-model.log_probs / LOG_PROB_STEP), 0, 255).astype(np.uint8),
        backoffs=np.clip(np.rint(model.backoffs / LOG_PROB_STEP), -127, 127).astype(np.int8),
    )


def read_language_model(path: Path) -> LanguageModel:
    try:
        with path.open("rb") as file, np.load(file) as arrays:
            step = np.float32(LOG_PROB_STEP)
            return LanguageModel(
                words=tuple(arrays["words"].tobytes().decode().split("\n")),
                keys=np.ascontiguousarray(arrays["key_planes"].T).view("<i8").cumsum(),
                log_probs=arrays["costs"] * -step,
                backoffs=arrays["backoffs"] * step,
            )
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise ModelError(f"{path}: cannot load the language model ({error})") from error


@compile_kernel
def score_word(table: NgramTable, context: int, word: int) -> float:
    """Return log P(word | context), where `context` packs up to two word ids like a key."""
    backoff = 0.0
    while True:
        entry = table[_find_slot(table, context << WORD_BITS | word)]
        if entry["key"] != 0 or context == 0:
            return backoff + entry["log_prob"]
        backoff += table[_find_slot(table, context)]["backoff"]
        context = context & WORD_MASK if context > WORD_MASK else 0


@compile_kernel
def extend_context(table: NgramTable, context: int, word: int) -> int:
    """Return the shortest context that scores the next word like `context` followed by `word`."""
    bigram = (context & WORD_MASK) << WORD_BITS | word
    return bigram if table[_find_slot(table, bigram)]["key"] != 0 else word


@compile_kernel
def hash_key(key: int) -> int:
    key = (key ^ key >> 29) * 0x2545F4914F6CDD1D
    return key ^ key >> 32


@compile_kernel
def _find_slot(table: NgramTable, key: int) -> int:
    mask = len(table) - 1
    slot = hash_key(key) & mask
    while table[slot]["key"] != key and table[slot]["key"] != 0:
        slot = (slot + 1) & mask
    return slot


@compile_kernel
def _fill_table(
    table: NgramTable,
    keys: NDArray[np.int64],
    log_probs: NDArray[np.float32],
    backoffs: NDArray[np.float32],
) -> None:
    for index in range(len(keys)):
        entry = table[_find_slot(table, keys[index])]
        entry["key"] = keys[index]
        entry["log_prob"] = log_probs[index]
        entry["backoff"] = backoffs[index]
