"""A third party's character-CTC model: an ONNX graph from waveform to logits, beside a tokens.txt."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.acoustic_model import AcousticScores, merge_labels
from asr.alphabet import BLANK, FIRST_LETTER, SEPARATOR, Alphabet
from asr.encoder.filterbank import FRAME_DURATION, SAMPLE_RATE
from asr.encoder.session import open_session
from asr.errors import ModelError
from asr.model import TOKENS_FILENAME
from asr.posteriors import LABELS_PER_FRAME

SEPARATOR_TOKENS = ("", "|", "▁", "<space>")
MIN_LETTER_COUNT = LABELS_PER_FRAME - FIRST_LETTER
MAX_LETTER_COUNT = 256 - FIRST_LETTER  # Stored posteriors have one byte per label.
MAX_FRAME_COUNT_ERROR = 3  # A convolutional front end loses a frame or two at the edges.


class ExportedModel:
    def __init__(self, path: Path, lexicon_letters: Collection[str] | None) -> None:
        """`path` is the graph or its directory. The alphabet has the tokens among `lexicon_letters`."""
        self._path = _find_graph(path)
        tokens = read_tokens(self._path.with_name(TOKENS_FILENAME))
        letters = {token for token in tokens if len(token) == 1 and (token.isalpha() or token == "'")}
        if lexicon_letters is not None:
            letters.intersection_update(lexicon_letters)
        if not MIN_LETTER_COUNT <= len(letters) <= MAX_LETTER_COUNT:
            raise ModelError(
                f"{path}: the model has {len(letters)} letters for this language, expected "
                f"{MIN_LETTER_COUNT} to {MAX_LETTER_COUNT}. A multilingual model needs a language "
                "that has a lexicon, in a script that the model knows."
            )
        self.alphabet = Alphabet(tuple(sorted(letters)))
        labels = {letter: FIRST_LETTER + index for index, letter in enumerate(self.alphabet.letters)}
        labels |= dict.fromkeys(SEPARATOR_TOKENS, SEPARATOR)
        # Any special token may be the blank, and punctuation is silent. Foreign letters are dropped.
        self._label_map = np.zeros((len(tokens), self.alphabet.label_count), np.float32)
        for index, token in enumerate(tokens):
            if token in labels or not token.isalnum():
                self._label_map[index, labels.get(token, BLANK)] = 1
        self._session = open_session(self._path)

    def score_waveform(self, waveform: NDArray[np.float32]) -> AcousticScores:
        standardized = (waveform - waveform.mean()) / np.sqrt(waveform.var() + np.float32(1e-7))
        try:
            logits = self._session.run(None, {self._session.get_inputs()[0].name: standardized[None]})[0]
        except Exception as error:  # ONNX Runtime's exceptions share no narrower base class.
            raise ModelError(f"{self._path}: expected one input of shape [N, samples] ({error})") from error
        if logits.ndim != 3 or logits.shape[2] != len(self._label_map):
            raise ModelError(
                f"{self._path}: the output has shape {list(logits.shape)}, expected "
                f"[N, frames, {len(self._label_map)}] for the tokens in {TOKENS_FILENAME}"
            )
        log_probs = merge_labels(logits[0].astype(np.float32), self._label_map)
        frame_count = int(len(waveform) / SAMPLE_RATE / FRAME_DURATION)
        if abs(len(log_probs) - frame_count) <= MAX_FRAME_COUNT_ERROR:
            return AcousticScores(log_probs[:frame_count])
        return AcousticScores(log_probs[np.arange(frame_count) * len(log_probs) // frame_count])


def read_tokens(path: Path) -> list[str]:
    """Return the lower-cased tokens by id. Each line is `TOKEN ID`, and the space token reads as ""."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise ModelError(f"{path}: cannot read the tokens ({error})") from error
    tokens = {}
    for line_number, line in enumerate(lines, 1):
        if fields := line.split():
            if len(fields) > 2 or not fields[-1].isdecimal():
                raise ModelError(f"{path}, line {line_number}: expected a token and its id, not {line!r}")
            tokens[int(fields[-1])] = "".join(fields[:-1]).lower()
    if sorted(tokens) != list(range(len(tokens))):
        raise ModelError(f"{path}: the token ids must be 0 to {len(tokens) - 1}")
    return [tokens[token_id] for token_id in range(len(tokens))]


def _find_graph(path: Path) -> Path:
    paths = sorted(path.glob("*.onnx")) if path.is_dir() else [path]
    if len(paths) != 1:
        raise ModelError(f"{path} has {len(paths)} .onnx files; give --model the path of one")
    return paths[0]
