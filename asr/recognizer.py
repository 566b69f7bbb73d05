"""The recognizer: an audio file in, segments with timed words, roots and posteriors out."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.acoustic_model import AcousticModel
from asr.audio import read_audio_blocks
from asr.decoder.letters import decode_letters, group_roots, join_letters
from asr.decoder.words import load_word_decoder
from asr.encoder.filterbank import FRAME_DURATION, SAMPLE_RATE
from asr.errors import ModelError
from asr.model import find_model, read_configuration
from asr.parallel import map_in_threads
from asr.posteriors import prune_posteriors
from asr.transcript import Root, Segment, Word
from asr.voice_activity import SpeechWindow, find_speech_windows
from languages import get_language


class Recognizer:
    def __init__(self, directory: Path) -> None:
        configuration = read_configuration(directory)
        self.name = configuration.name
        self.alphabet = configuration.alphabet
        self.language = get_language(configuration.language)
        self._acoustic_model = AcousticModel(directory, configuration)
        self._directory = directory
        self._phrases: tuple[str, ...] = ()
        self._word_decoder = load_word_decoder(directory)

    @property
    def lexicon(self) -> frozenset[str]:
        return self._word_decoder.lexicon

    def set_vocabulary(self, phrases: Sequence[str]) -> None:
        """Decode with `phrases` added to the model's own words, instead of any that were set before."""
        if tuple(phrases) != self._phrases:
            self._word_decoder = load_word_decoder(self._directory, phrases)
            self._phrases = tuple(phrases)

    def transcribe_file(
        self, path: Path | str, start: float = 0.0, on_progress: Callable[[float], object] | None = None
    ) -> Iterator[Segment]:
        """Yield the segments after `start` seconds in order, decoding one window per core.

        To resume, pass the last segment's `end` as `start`. `on_progress` receives the seconds done.
        """
        windows = find_speech_windows(read_audio_blocks(path, start=start), round(start * SAMPLE_RATE))
        for segment in map_in_threads(self.transcribe_window, windows):
            if segment.letters or segment.words:
                yield segment
            if on_progress:
                on_progress(segment.end)

    def transcribe_window(self, window: SpeechWindow) -> Segment:
        log_probs = self._acoustic_model.compute_log_probs(window.waveform)
        return self._build_segment(
            log_probs, window.start_sample / SAMPLE_RATE, window.end_sample / SAMPLE_RATE
        )

    def _build_segment(self, log_probs: NDArray[np.float32], start: float, end: float) -> Segment:
        def get_time(frame: int) -> float:
            return round(start + frame * FRAME_DURATION, 3)

        words = tuple(
            Word(
                get_time(word.start_frame),
                get_time(word.end_frame),
                word.text,
                word.confidence,
                self.language.extract_roots(word.text),
            )
            for word in self._word_decoder.decode_words(log_probs)
        )
        letters = decode_letters(log_probs, self.alphabet)
        return Segment(
            start=start,
            end=end,
            text=" ".join(word.text for word in words),
            language=self.language.code,
            words=words,
            letters=join_letters(letters),
            roots=tuple(
                Root(get_time(root.start_frame), get_time(root.end_frame), root.text)
                for root in group_roots(letters, self.language)
            ),
            posteriors=prune_posteriors(log_probs, self.alphabet, FRAME_DURATION),
        )


def load_recognizer(language_code: str, model: str | Path | None = None) -> Recognizer:
    """Load the language's model. The first call on a machine downloads the encoder."""
    directory = find_model(language_code, model)
    model_language = read_configuration(directory).language
    if get_language(model_language).code != get_language(language_code).code:
        raise ModelError(
            f"The model {directory} is for the language {model_language!r}, not {language_code!r}"
        )
    return Recognizer(directory)
