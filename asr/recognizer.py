"""The recognizer's interface, and choosing one: an audio file in, segments with timed words out."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import call
from pathlib import Path

from asr.audio import read_audio_blocks
from asr.encoder.filterbank import SAMPLE_RATE
from asr.model_selection import ModelKind, select_model
from asr.parallel import map_in_threads
from asr.transcript import Segment
from asr.voice_activity import SpeechWindow, find_speech_windows
from languages import Language

# Decodes some consecutive windows on one core.
Task = Callable[[], list[Segment]]


class Recognizer(ABC):
    name: str
    language: Language

    @abstractmethod
    def plan_tasks(self, windows: Iterable[SpeechWindow]) -> Iterator[Task]:
        """Yield tasks that may run concurrently, in order of time."""

    @abstractmethod
    def set_vocabulary(self, phrases: Sequence[str]) -> None:
        """Decode with `phrases` added to the model's own words, instead of any that were set before."""

    def load_vocabulary(self, list_phrases: Callable[[str], Sequence[str]]) -> None:
        """Set the vocabulary of each language that is decoded. `list_phrases` receives its code."""
        self.set_vocabulary(list_phrases(self.language.code))

    def get_model_name(self, language_codes: Iterable[str]) -> str:
        """Return the names of the models that decode segments of these languages."""
        return self.name

    def transcribe_file(
        self, path: Path | str, start: float = 0.0, on_progress: Callable[[float], object] | None = None
    ) -> Iterator[Segment]:
        """Yield the segments after `start` seconds in order, running one task per core.

        To resume, pass the last segment's `end` as `start`. `on_progress` receives the seconds done.
        """
        windows = find_speech_windows(read_audio_blocks(path, start=start), round(start * SAMPLE_RATE))
        for segments in map_in_threads(call, self.plan_tasks(windows)):
            for segment in segments:
                if segment.letters or segment.words:
                    yield segment
                if on_progress:
                    on_progress(segment.end)


def load_recognizer(language_code: str, model: str | Path | None = None) -> Recognizer:
    """Load the language's model, downloading it on first use. Only that kind of model is imported."""
    selection = select_model(language_code, model)
    if selection.kind == ModelKind.WHISPER:
        from asr.whisper.recognizer import load_whisper_recognizers

        return load_whisper_recognizers(selection.source, [selection.language_code])[selection.language_code]
    if selection.kind == ModelKind.MIXED:
        from asr.detection.recognizer import MixedRecognizer

        return MixedRecognizer(selection)
    from asr.letter_recognizer import load_exported_recognizer, load_letter_recognizer

    if selection.kind == ModelKind.EXPORTED:
        return load_exported_recognizer(Path(selection.source), selection.language_code)
    return load_letter_recognizer(Path(selection.source))
