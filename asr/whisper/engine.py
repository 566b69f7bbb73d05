"""The calls into faster-whisper: encoding up to 30 seconds, and generating and aligning their tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from numpy.typing import NDArray

from asr.encoder.filterbank import HOP_LENGTH, SAMPLE_RATE
from asr.encoder.session import has_cuda_provider
from asr.errors import ModelError
from asr.parallel import get_thread_count
from asr.whisper.words import Piece

CHUNK_LENGTH = 30 * SAMPLE_RATE
BEAM_SIZE = 5
# Each worker holds its own activations, so further cores go to the workers' matrix products.
MAX_WORKER_COUNT = 4
MAX_TOKEN_COUNT = 224  # CTranslate2 generates at most half of `max_length`, which cannot exceed 448.
# Speech stays below this many tokens, so reaching it means a loop.
BASE_TOKEN_COUNT, TOKENS_PER_SECOND = 16, 14
MAX_HINT_TOKEN_COUNT = 100
NO_REPEAT_NGRAM_SIZE = 4


@dataclass(frozen=True, slots=True)
class Encoding:
    states: Any  # A ctranslate2.StorageView.
    sample_count: int


@dataclass(frozen=True, slots=True)
class Hypothesis:
    token_ids: list[int]
    text: str
    is_truncated: bool


class WhisperEngine:
    """Thread-safe: concurrent calls share one copy of the weights."""

    def __init__(self, directory: Path) -> None:
        # Without this file faster-whisper would download another model's tokenizer.
        if not (directory / "tokenizer.json").is_file():
            raise ModelError(f"{directory}: the Whisper model has no tokenizer.json")
        worker_count = min(get_thread_count(), MAX_WORKER_COUNT)
        try:
            self._model = WhisperModel(
                str(directory),
                # An NVIDIA driver alone is not enough; whoever installed onnxruntime-gpu has cuBLAS too.
                device="auto" if has_cuda_provider() else "cpu",
                compute_type="int8",
                cpu_threads=get_thread_count() // worker_count,
                num_workers=worker_count,
            )
        except Exception as error:  # The tokenizers package raises the base class.
            raise ModelError(f"{directory}: cannot load the Whisper model ({error})") from error

    def check_language(self, language_code: str) -> None:
        if not self._model.model.is_multilingual or language_code not in self._model.supported_languages:
            raise ModelError(f"This Whisper model cannot be set to the language {language_code!r}")

    def encode_waveform(self, waveform: NDArray[np.float32]) -> Encoding:
        features = self._model.feature_extractor(np.pad(waveform, (0, CHUNK_LENGTH - len(waveform))))
        return Encoding(self._model.encode(features[:, : CHUNK_LENGTH // HOP_LENGTH]), len(waveform))

    def detect_languages(self, encoding: Encoding) -> dict[str, float]:
        """Return the probability of each of Whisper's language codes."""
        pairs = self._model.model.detect_language(encoding.states)[0]
        return {token.strip("<|>"): probability for token, probability in pairs}

    def generate_hypothesis(
        self, encoding: Encoding, language_code: str, hints: Sequence[str], may_repeat: bool = True
    ) -> Hypothesis:
        """`hints` are phrases to favor. No earlier text is given, so an error cannot spread."""
        tokenizer = self._create_tokenizer(language_code)
        hint_ids = tokenizer.encode(f" {', '.join(hints)}.")[:MAX_HINT_TOKEN_COUNT] if hints else []
        prompt = self._model.get_prompt(tokenizer, hint_ids, without_timestamps=True)
        duration = encoding.sample_count / SAMPLE_RATE
        token_limit = min(BASE_TOKEN_COUNT + round(TOKENS_PER_SECOND * duration), MAX_TOKEN_COUNT)
        result = self._model.model.generate(
            encoding.states,
            [prompt],
            beam_size=BEAM_SIZE,
            max_length=max(2 * token_limit, len(prompt) + token_limit),
            no_repeat_ngram_size=0 if may_repeat else NO_REPEAT_NGRAM_SIZE,
            suppress_tokens=get_suppressed_tokens(tokenizer, (-1,)),
        )[0]
        token_ids = [token_id for token_id in result.sequences_ids[0] if token_id < tokenizer.eot]
        return Hypothesis(token_ids, tokenizer.decode(token_ids), len(result.sequences_ids[0]) >= token_limit)

    def align_hypothesis(self, encoding: Encoding, language_code: str, hypothesis: Hypothesis) -> list[Piece]:
        """Time the tokens by the decoder's attention, joining those that share a character."""
        if not hypothesis.token_ids:
            return []
        tokenizer = self._create_tokenizer(language_code)
        result = self._model.model.align(
            encoding.states,
            tokenizer.sot_sequence,
            [hypothesis.token_ids],
            encoding.sample_count // HOP_LENGTH,
        )[0]
        token_indexes, frames = np.array(result.alignments).T
        # The path has one more token than the text, whose first frame ends the last word.
        starts = np.searchsorted(token_indexes, np.arange(len(hypothesis.token_ids) + 1))
        times = (frames[np.minimum(starts, len(frames) - 1)] / self._model.tokens_per_second).tolist()
        pieces, start = [], 0
        for text, token_ids in zip(*tokenizer.split_tokens_on_unicode(hypothesis.token_ids), strict=True):
            end = start + len(token_ids)
            probability = float(np.prod(result.text_token_probs[start:end]))
            pieces.append(Piece(times[start], times[end], text, probability))
            start = end
        return pieces

    def _create_tokenizer(self, language_code: str) -> Tokenizer:
        return Tokenizer(self._model.hf_tokenizer, True, "transcribe", language_code)
