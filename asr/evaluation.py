"""Decoding a manifest's clips and scoring the result."""

from collections.abc import Callable, Iterator, Sequence

from asr.audio import probe_audio, read_audio_blocks
from asr.manifest import ManifestRow
from asr.parallel import map_in_threads
from asr.recognizer import Recognizer, Task
from asr.scoring import ErrorRates, compute_error_rates
from asr.voice_activity import find_speech_windows


def evaluate_recognizer(
    recognizer: Recognizer, rows: Sequence[ManifestRow], on_progress: Callable[[float], object]
) -> ErrorRates:
    """`on_progress` receives the number of clips done."""
    for row in rows:
        probe_audio(row.audio_path)  # Report a bad clip before hours of decoding, not after.

    # A clip has only a task or two, so the tasks of all clips share the cores.
    def list_tasks() -> Iterator[tuple[int, Task]]:
        for index, row in enumerate(rows):
            for task in recognizer.plan_tasks(find_speech_windows(read_audio_blocks(row.audio_path))):
                yield index, task

    texts: list[list[str]] = [[] for _ in rows]
    for index, segments in map_in_threads(lambda item: (item[0], item[1]()), list_tasks()):
        texts[index] += [segment.text for segment in segments]
        on_progress(index)
    on_progress(len(rows))
    hypotheses = [" ".join(parts) for parts in texts]
    return compute_error_rates([row.sentence for row in rows], hypotheses, recognizer.language)
