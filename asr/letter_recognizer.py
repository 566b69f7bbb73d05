"""The recognizer of CTC letter models: timed words, roots and posteriors from label log-probabilities."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from asr.acoustic_model import AcousticModel, AcousticScores, WaveformScorer
from asr.decoder.greedy import GreedyDecoder
from asr.decoder.language_model import SPECIAL_WORDS, read_language_model
from asr.decoder.letters import decode_letters, group_roots, join_letters
from asr.decoder.words import WordDecoder, build_word_decoder
from asr.detection.detector import is_non_speech
from asr.encoder.filterbank import FRAME_DURATION
from asr.exported_model import ExportedModel
from asr.model import (
    LANGUAGE_MODEL_FILENAME,
    ModelConfiguration,
    find_model,
    has_letter_model,
    read_configuration,
)
from asr.posteriors import prune_posteriors
from asr.recognizer import Recognizer, Task
from asr.transcript import Root, Segment, Word
from asr.voice_activity import SpeechWindow
from languages import get_language

# The detector has heard no singing, so what it calls music is decoded if it has this many distinct letters.
# An instrument gives only a few: "gahanahagahaga".
MIN_SUNG_LETTER_COUNT = 9
# A model that was trained on the language needs less help than the shipped head, and marks word ends well.
EXPORTED_SEARCH_OPTIONS = {
    "language_model_weight": 0.5,
    "word_score": 1.0,
    "missing_separator_penalty": 6.0,
    "extra_separator_penalty": 6.0,
}


class LetterRecognizer(Recognizer):
    def __init__(
        self,
        configuration: ModelConfiguration,
        acoustic_model: WaveformScorer,
        language_model_path: Path | None,
    ) -> None:
        self.name = configuration.name
        self.alphabet = configuration.alphabet
        self.language = get_language(configuration.language)
        self.acoustic_model = acoustic_model
        self._configuration, self._language_model_path = configuration, language_model_path
        self._phrases: tuple[str, ...] = ()
        self._word_decoder = self._build_word_decoder(())

    @property
    def lexicon(self) -> frozenset[str]:
        return self._word_decoder.lexicon

    def set_vocabulary(self, phrases: Sequence[str]) -> None:
        if tuple(phrases) != self._phrases:
            self._word_decoder = self._build_word_decoder(phrases)
            self._phrases = tuple(phrases)

    def plan_tasks(self, windows: Iterable[SpeechWindow]) -> Iterator[Task]:
        def transcribe_segments(window: SpeechWindow) -> list[Segment]:
            return [self.transcribe_window(window)]

        return (partial(transcribe_segments, window) for window in windows)

    def transcribe_window(self, window: SpeechWindow) -> Segment:
        return self.build_segment(window, self.acoustic_model.score_waveform(window.waveform))

    def build_segment(self, window: SpeechWindow, scores: AcousticScores) -> Segment:
        def get_time(frame: int) -> float:
            return round(window.start + frame * FRAME_DURATION, 3)

        log_probs = scores.log_probs
        letters = decode_letters(log_probs, self.alphabet)
        # Its posteriors are kept all the same, so a faint voice in the music stays searchable.
        is_instrumental = (
            scores.class_scores is not None
            and is_non_speech(scores.class_scores)
            and len({letter.text for letter in letters} - {" "}) < MIN_SUNG_LETTER_COUNT
        )
        words = tuple(
            Word(
                get_time(word.start_frame),
                get_time(word.end_frame),
                word.text,
                word.confidence,
                self.language.extract_roots(word.text),
            )
            for word in (() if is_instrumental else self._word_decoder.decode_words(log_probs))
        )
        return Segment(
            start=window.start,
            end=window.end,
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

    def _build_word_decoder(self, phrases: Sequence[str]) -> WordDecoder | GreedyDecoder:
        if self._language_model_path is None:
            return GreedyDecoder(self.alphabet)
        return build_word_decoder(self._configuration, self._language_model_path, phrases)


def load_letter_recognizer(directory: Path) -> LetterRecognizer:
    configuration = read_configuration(directory)
    acoustic_model = AcousticModel(directory, configuration)
    return LetterRecognizer(configuration, acoustic_model, directory / LANGUAGE_MODEL_FILENAME)


def load_exported_recognizer(path: Path, language_code: str) -> LetterRecognizer:
    """Use the language model beside the graph, else that of the language's default model, else none."""
    directory = path if path.is_dir() else path.parent
    directories = [directory, find_model(language_code)] if has_letter_model(language_code) else [directory]
    paths = (parent / LANGUAGE_MODEL_FILENAME for parent in directories)
    language_model_path = next(filter(Path.is_file, paths), None)
    lexicon_letters = None
    if language_model_path:
        lexicon_letters = set("".join(read_language_model(language_model_path).words[len(SPECIAL_WORDS) :]))
    model = ExportedModel(path, lexicon_letters)
    name = directory.resolve().name
    configuration = ModelConfiguration(name, language_code, model.alphabet, (), EXPORTED_SEARCH_OPTIONS)
    return LetterRecognizer(configuration, model, language_model_path)
