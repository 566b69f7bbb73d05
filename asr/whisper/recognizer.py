"""The Whisper recognizer: packs windows into 30-second chunks and guards against what Whisper gets wrong."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from asr.decoder.letters import extract_text_roots
from asr.recognizer import Recognizer, Task
from asr.transcript import Segment, Word, shift_segment
from asr.voice_activity import SpeechWindow
from asr.whisper.cache import find_whisper
from asr.whisper.engine import CHUNK_LENGTH, Encoding, Hypothesis, WhisperEngine
from asr.whisper.hallucinations import has_loop, remove_collapsed_words, remove_subtitle_credits
from asr.whisper.speech_presence import FRAME_DURATION, ScoredWindow, score_window
from asr.whisper.words import distribute_words, join_pieces, trim_pauses
from languages import get_language

# Sound without speech is a noise if it is shorter than this. Otherwise it is music, and may be song.
MIN_SONG_DURATION = 2.5
MIN_SONG_LANGUAGE_PROBABILITY = 0.5
MIN_SONG_CONFIDENCE = 0.4
# Whisper has skipped a window that has this much speech and fewer characters per second of it.
MIN_SKIPPED_DURATION, MIN_CHARACTER_RATE = 0.8, 4.0

Chunk = Sequence[ScoredWindow]


class WhisperRecognizer(Recognizer):
    def __init__(self, name: str, engine: WhisperEngine, language_code: str) -> None:
        self.name = name
        self.language = get_language(language_code)
        engine.check_language(self.language.code)
        self.engine = engine
        self._phrases: tuple[str, ...] = ()

    def set_vocabulary(self, phrases: Sequence[str]) -> None:
        self._phrases = tuple(phrases)

    def plan_tasks(self, windows: Iterable[SpeechWindow]) -> Iterator[Task]:
        return (partial(self.transcribe_chunk, chunk) for chunk in pack_chunks(windows))

    def encode_chunk(self, chunk: Chunk) -> Encoding:
        return self.engine.encode_waveform(np.concatenate([item.window.waveform for item in chunk]))

    def transcribe_chunk(self, chunk: Chunk, encoding: Encoding | None = None) -> list[Segment]:
        """Return one segment per window. `encoding` is that of `chunk`, if the caller has it."""
        encoding = encoding or self.encode_chunk(chunk)
        decode = self._decode_speech if chunk[0].has_speech else self._decode_song
        return list(map(self._build_segment, chunk, decode(chunk, encoding)))

    def _decode_speech(self, chunk: Chunk, encoding: Encoding) -> list[list[Word]]:
        """Decode again, in smaller chunks, the windows that Whisper skipped, or all of them after a loop."""
        if len(chunk) == 1:
            return self._decode_words(chunk, encoding)
        hypothesis = self.engine.generate_hypothesis(encoding, self.language.code, self._phrases)
        if _is_faulty(hypothesis):
            window_words: list[list[Word]] = [[] for _ in chunk]
            indexes = list(range(len(chunk)))
        else:
            window_words = self._time_words(chunk, encoding, hypothesis)
            indexes = [index for index, item in enumerate(chunk) if _is_skipped(item, window_words[index])]
        for group in filter(len, np.array_split(indexes, 2 if len(indexes) == len(chunk) else 1)):
            subchunk = [chunk[index] for index in group]
            for index, words in zip(
                group, self._decode_words(subchunk, self.encode_chunk(subchunk)), strict=True
            ):
                window_words[index] = max(window_words[index], words, key=len)
        return window_words

    def _decode_song(self, chunk: Chunk, encoding: Encoding) -> list[list[Word]]:
        """Whisper writes text for any music, but names the language only where someone sings it."""
        if self.engine.detect_languages(encoding)[self.language.code] < MIN_SONG_LANGUAGE_PROBABILITY:
            return [[] for _ in chunk]
        return [
            words if words and fmean(word.confidence for word in words) >= MIN_SONG_CONFIDENCE else []
            for words in self._decode_words(chunk, encoding)
        ]

    def _decode_words(self, chunk: Chunk, encoding: Encoding) -> list[list[Word]]:
        generate = partial(self.engine.generate_hypothesis, encoding, self.language.code)
        hypothesis = generate(self._phrases)
        if _is_faulty(hypothesis):
            hypothesis = generate((), may_repeat=False)
        return self._time_words(chunk, encoding, hypothesis)

    def _time_words(self, chunk: Chunk, encoding: Encoding, hypothesis: Hypothesis) -> list[list[Word]]:
        words = join_pieces(self.engine.align_hypothesis(encoding, self.language.code, hypothesis))
        words = remove_collapsed_words(remove_subtitle_credits(words))
        is_speech = _join_speech_frames(chunk)
        words = [trim_pauses(word, is_speech, FRAME_DURATION) for word in words]
        return distribute_words(words, [item.window.duration for item in chunk])

    def _build_segment(self, item: ScoredWindow, words: Sequence[Word]) -> Segment:
        words = tuple(replace(word, roots=extract_text_roots(word.text, self.language)) for word in words)
        text = " ".join(word.text for word in words)
        segment = Segment(0.0, item.window.duration, text, self.language.code, words)
        return shift_segment(segment, item.window.start)


def load_whisper_recognizers(source: str, language_codes: Iterable[str]) -> dict[str, WhisperRecognizer]:
    """Return one recognizer per language. They share the weights."""
    engine = WhisperEngine(find_whisper(source))
    return {code: WhisperRecognizer(Path(source).name, engine, code) for code in language_codes}


def pack_chunks(windows: Iterable[SpeechWindow]) -> Iterator[Chunk]:
    """Group consecutive windows up to CHUNK_LENGTH, keeping those without speech apart from the others."""
    chunk: list[ScoredWindow] = []
    for item in map(score_window, windows):
        if not item.speech_duration and item.window.duration < MIN_SONG_DURATION:
            continue
        sample_count = sum(len(other.window.waveform) for other in (*chunk, item))
        if chunk and (sample_count > CHUNK_LENGTH or item.has_speech != chunk[0].has_speech):
            yield chunk
            chunk = []
        chunk.append(item)
    if chunk:
        yield chunk


def _join_speech_frames(chunk: Chunk) -> NDArray[np.bool_]:
    """A window's last frame is partial, so resample the frames on the timeline of the chunk."""
    offsets = np.cumsum([0.0, *(item.window.duration for item in chunk)])
    starts = [
        offset + FRAME_DURATION * np.arange(len(item.is_speech))
        for offset, item in zip(offsets, chunk, strict=False)
    ]
    centers = np.arange(0, offsets[-1], FRAME_DURATION) + FRAME_DURATION / 2
    return np.concatenate([item.is_speech for item in chunk])[
        np.searchsorted(np.concatenate(starts), centers) - 1
    ]


def _is_faulty(hypothesis: Hypothesis) -> bool:
    return hypothesis.is_truncated or has_loop(hypothesis.text)


def _is_skipped(item: ScoredWindow, words: Sequence[Word]) -> bool:
    character_count = sum(len(word.text) for word in words)
    return (
        item.speech_duration >= MIN_SKIPPED_DURATION
        and character_count < MIN_CHARACTER_RATE * item.speech_duration
    )
