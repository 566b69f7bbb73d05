"""Measures integrated loudness (ITU-R BS.1770) and applies the gain that normalizes it."""

from collections.abc import Iterable, Iterator
from itertools import chain

import av
import numpy as np
from numpy.typing import NDArray

from asr.audio import build_frame

TARGET_LOUDNESS = -19.0  # LUFS. One channel played on two loudspeakers then measures -16 LUFS.
ABSOLUTE_GATE = -70.0  # The loudness that FFmpeg reports for silence.
MAX_GAIN = 35.0  # Decibels. A blank tape's hiss stays below the level of speech.
PEAK_LIMIT = 0.8  # -2 dBFS, which leaves room for the MP3 decoder's overshoot.

Waveforms = Iterable[NDArray[np.float32]]


def measure_loudness(waveforms: Waveforms, sample_rate: int) -> float | None:
    """Return LUFS, or None for silence and for a clip shorter than one 400 ms measurement."""
    loudness = ABSOLUTE_GATE
    for frame in _filter_waveforms(waveforms, sample_rate, [("ebur128", "metadata=1")]):
        loudness = float(frame.metadata.get("lavfi.r128.I", loudness))
    return loudness if loudness > ABSOLUTE_GATE else None


def normalize_loudness(
    waveforms: Waveforms, sample_rate: int, loudness: float | None
) -> Iterator[NDArray[np.float32]]:
    """Apply one gain to the whole file. A limiter, with its delay compensated, lowers isolated peaks."""
    gain = 0.0 if loudness is None else min(TARGET_LOUDNESS - loudness, MAX_GAIN)
    filters = [
        ("volume", f"{gain:.2f}dB"),
        ("alimiter", f"limit={PEAK_LIMIT}:level=0:latency=1"),
        ("aformat", "sample_fmts=flt"),
    ]
    return (frame.to_ndarray()[0] for frame in _filter_waveforms(waveforms, sample_rate, filters))


def _filter_waveforms(
    waveforms: Waveforms, sample_rate: int, filters: list[tuple[str, str]]
) -> Iterator[av.AudioFrame]:
    graph = av.filter.Graph()
    source = graph.add_abuffer(sample_rate=sample_rate, format="flt", layout="mono")
    graph.link_nodes(source, *(graph.add(*entry) for entry in filters), graph.add("abuffersink")).configure()
    for frame in chain((build_frame(waveform, sample_rate) for waveform in waveforms), [None]):
        graph.push(frame)
        while True:
            try:
                yield graph.pull()
            except (av.BlockingIOError, av.EOFError):
                break
