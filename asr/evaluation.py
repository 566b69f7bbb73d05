"""Decoding a manifest's clips and scoring the result."""

from collections.abc import Callable, Iterator, Sequence

from asr.audio import probe_audio, read_audio_blocks
from asr.manifest import ManifestRow
from asr.parallel import map_in_threads
from asr.recognizer import Recognizer
from asr.scoring import ErrorRates, compute_error_rates
from asr.voice_activity import SpeechWindow, find_speech_windows


def evaluate_recognizer(
    recognizer: Recognizer, rows: Sequence[ManifestRow], on_progress: Callable[[float], object]
) -> ErrorRates:
    """`on_progress` receives the number of clips done."""
    for row in rows:
        probe_audio(row.audio_path)  # Report a bad clip before hours of decoding, not after.

    # A clip has only a window or two, so windows of all clips share the cores.
    def list_windows() -> Iterator[tuple[int, SpeechWindow]]:
        for index, row in enumerate(rows):
            for window in find_speech_windows(read_audio_blocks(row.audio_path)):
                yield index, window

    texts: list[list[str]] = [[] for _ in rows]
    segments = map_in_threads(lambda item: (item[0], recognizer.transcribe_window(item[1])), list_windows())
    for index, segment in segments:
        texts[index].append(segment.text)
        on_progress(index)
    on_progress(len(rows))
    hypotheses = [" ".join(parts) for parts in texts]
    return compute_error_rates([row.sentence for row in rows], hypotheses, recognizer.language)
