"""The recognizer of programs whose language is not given: each run of windows goes to its own model."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from asr.detection.detector import DETECTED_LANGUAGES
from asr.detection.routing import Route, route_windows
from asr.errors import ModelError
from asr.letter_recognizer import load_letter_recognizer
from asr.model import find_model
from asr.model_selection import PRIMARY_LANGUAGE, ModelSelection
from asr.recognizer import Recognizer, Task
from asr.transcript import Segment
from asr.voice_activity import SpeechWindow
from languages import get_language

if TYPE_CHECKING:
    from asr.whisper.recognizer import Chunk, WhisperRecognizer

# Whisper's own probability of the language: below the first it overrules the detector, and from the
# second on the language is certain.
MIN_WHISPER_PROBABILITY, CERTAIN_WHISPER_PROBABILITY = 0.1, 0.6


class MixedRecognizer(Recognizer):
    """Whisper is downloaded, imported and loaded only when French or Arabic is first heard."""

    def __init__(self, selection: ModelSelection) -> None:
        self._primary = load_letter_recognizer(find_model(PRIMARY_LANGUAGE))
        self.name = self._primary.name
        self.language = get_language(selection.language_code)
        self._whisper_source = selection.source
        self._whispers: dict[str, WhisperRecognizer] = {}
        self._phrases: dict[str, Sequence[str]] = {}

    def set_vocabulary(self, phrases: Sequence[str]) -> None:
        self.load_vocabulary(lambda language_code: phrases)

    def load_vocabulary(self, list_phrases: Callable[[str], Sequence[str]]) -> None:
        self._primary.load_vocabulary(list_phrases)
        self._phrases = {code: list_phrases(code) for code in DETECTED_LANGUAGES}

    def get_model_name(self, language_codes: Iterable[str]) -> str:
        has_whisper_output = not set(DETECTED_LANGUAGES).isdisjoint(language_codes)
        return f"{self.name}, {Path(self._whisper_source).name}" if has_whisper_output else self.name

    def plan_tasks(self, windows: Iterable[SpeechWindow]) -> Iterator[Task]:
        for code, routes in groupby(route_windows(self._primary, windows), lambda route: route.language_code):
            if code in DETECTED_LANGUAGES:
                yield from self._plan_whisper_tasks(code, routes)
            else:
                yield from (partial(list, [route.segment]) for route in routes)

    def _plan_whisper_tasks(self, code: str, routes: Iterable[Route]) -> Iterator[Task]:
        from asr.whisper.recognizer import pack_chunks

        self._load_whispers(code)
        primary_segments: dict[int, Segment] = {}

        def list_windows() -> Iterator[SpeechWindow]:
            for route in routes:
                primary_segments[route.window.start_sample] = route.segment
                yield route.window

        for chunk in pack_chunks(list_windows()):
            segments = [primary_segments.pop(item.window.start_sample) for item in chunk]
            yield partial(self._transcribe_chunk, code, chunk, segments)

    def _transcribe_chunk(self, code: str, chunk: "Chunk", primary_segments: list[Segment]) -> list[Segment]:
        """Whisper's detector gives a second opinion, from the encoding that decoding needs anyway."""
        encoding = self._whispers[code].encode_chunk(chunk)
        probabilities = self._whispers[code].engine.detect_languages(encoding)
        if probabilities[code] < MIN_WHISPER_PROBABILITY:
            code = max(DETECTED_LANGUAGES, key=probabilities.__getitem__)
            if probabilities[code] < CERTAIN_WHISPER_PROBABILITY:
                return [replace(segment, is_language_uncertain=True) for segment in primary_segments]
        # One probability for the whole chunk does not settle a doubtful window among others.
        is_chunk_uncertain = probabilities[code] < CERTAIN_WHISPER_PROBABILITY
        return [
            replace(segment, is_language_uncertain=is_chunk_uncertain or primary.is_language_uncertain)
            for segment, primary in zip(
                self._whispers[code].transcribe_chunk(chunk, encoding), primary_segments, strict=True
            )
        ]

    def _load_whispers(self, detected_code: str) -> None:
        from asr.whisper.recognizer import load_whisper_recognizers

        if not self._whispers:
            try:
                self._whispers = load_whisper_recognizers(self._whisper_source, DETECTED_LANGUAGES)
            except ModelError as error:
                raise ModelError(
                    f"{get_language(detected_code).name} speech was detected, which needs Whisper. {error} "
                    f"To decode all of it as Somali instead, set the language to {PRIMARY_LANGUAGE}."
                ) from error
        for code, recognizer in self._whispers.items():
            recognizer.set_vocabulary(self._phrases.get(code, ()))
