"""The aligner: an audio file and its text in, segments with timed words out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.acoustic_model import AcousticModel
from asr.alignment.scores import FrameScores
from asr.alignment.segments import align_cue, align_lines
from asr.alignment.spelling import Speller, is_latin_text
from asr.audio import read_audio_blocks
from asr.decoder.letters import extract_text_roots
from asr.encoder.filterbank import FRAME_DURATION, SAMPLE_RATE
from asr.errors import ModelError
from asr.model import DEFAULT_MODEL_NAME, find_model, has_letter_model, read_configuration
from asr.parallel import map_in_threads
from asr.transcript import Segment
from asr.voice_activity import SpeechWindow, find_speech_windows
from languages import get_language

# Its letter head was trained on many languages' speech, spelled in Somali letters.
FALLBACK_LANGUAGE = "so"


class Aligner:
    def __init__(self, language_code: str, model: str | Path | None = None) -> None:
        self.language = get_language(language_code)
        self._uses_fallback = model in (None, DEFAULT_MODEL_NAME) and not has_letter_model(language_code)
        self._directory = find_model(FALLBACK_LANGUAGE if self._uses_fallback else language_code, model)
        self._configuration = read_configuration(self._directory)
        self._speller = Speller(self.language, self._configuration.alphabet, not self._uses_fallback)
        self._acoustic_model: AcousticModel | None = None

    def check_script(self, segments: Sequence[Segment]) -> None:
        """Raise ModelError if the model cannot align `segments`. Call it before the slow `score_file`."""
        if self._uses_fallback and not is_latin_text("".join(segment.text for segment in segments)):
            raise ModelError(
                f"There is no letter model for language={self.language.code}, "
                "and without one only text in the Latin script can be aligned"
            )

    def score_file(
        self, path: Path | str, on_progress: Callable[[float], object] | None = None
    ) -> FrameScores:
        """Run the acoustic model over the file's speech. `on_progress` receives the seconds done."""
        if self._acoustic_model is None:
            self._acoustic_model = AcousticModel(self._directory, self._configuration)
        acoustic_model = self._acoustic_model

        def score_window(window: SpeechWindow) -> tuple[int, NDArray[np.float32]]:
            first_frame = round(window.start_sample / SAMPLE_RATE / FRAME_DURATION)
            return first_frame, acoustic_model.compute_log_probs(window.waveform)

        def generate_windows() -> Iterator[tuple[int, NDArray[np.float32]]]:
            for first_frame, log_probs in map_in_threads(
                score_window, find_speech_windows(read_audio_blocks(path))
            ):
                yield first_frame, log_probs
                if on_progress:
                    on_progress((first_frame + len(log_probs)) * FRAME_DURATION)

        return FrameScores(generate_windows(), self._configuration.alphabet.label_count)

    def align_lines(self, scores: FrameScores, lines: Sequence[Segment]) -> list[Segment]:
        """Time untimed text, whose order is that of the speech."""
        return list(map(self._annotate_segment, align_lines(scores, lines, self._speller)))

    def align_cues(self, scores: FrameScores, cues: Sequence[Segment]) -> list[Segment]:
        """Time the words of each cue. Cues are independent, so they may overlap."""
        segments = (self._annotate_segment(align_cue(scores, cue, self._speller)) for cue in cues)
        return sorted(segments, key=lambda segment: segment.start)

    def _annotate_segment(self, segment: Segment) -> Segment:
        words = tuple(
            replace(word, roots=extract_text_roots(word.text, self.language)) for word in segment.words
        )
        return replace(segment, language=self.language.code, words=words)
