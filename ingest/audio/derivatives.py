"""Decodes a master once, and derives its access copy, peaks, loudness and quality findings."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from asr.audio import BLOCK_DURATION, AudioInfo, ChannelBlock, convert_to_mono, read_channel_blocks
from asr.errors import AudioError
from ingest.audio.access_copy import FRAME_SIZE, SAMPLE_RATE, encode_access_copy
from ingest.audio.loudness import measure_loudness, normalize_loudness
from ingest.audio.peaks import write_peaks
from ingest.quality.analyzer import QualityAnalyzer
from ingest.quality.findings import Finding

MAX_DURATION = 48 * 3600
# The gain is known only at the end of the file, so the waveform waits on disk: 173 MB per hour.
SPOOL_DTYPE = np.dtype(np.float16)
SPOOL_LIMIT = 60_000.0  # Within the range of SPOOL_DTYPE.
DECODING_SHARE = 0.6  # Of the time, for progress. Encoding takes the rest.


@dataclass(frozen=True, slots=True)
class Analysis:
    duration: float
    frame_count: int
    loudness: float | None
    findings: list[Finding]


def write_derivatives(
    source: Path,
    audio: AudioInfo,
    access_copy_path: Path,
    peaks_path: Path,
    on_progress: Callable[[float], None],
) -> Analysis:
    """Use the recognizer's channel mix and timeline. `on_progress` receives the fraction done."""
    analyzer = QualityAnalyzer(audio)
    # Between the small products of the analysis, BLAS threads would only spin.
    with threadpool_limits(1, "blas"), TemporaryFile(dir=access_copy_path.parent) as spool:

        def get_position() -> float:
            return spool.tell() / SPOOL_DTYPE.itemsize / SAMPLE_RATE

        def analyze_blocks() -> Iterator[ChannelBlock]:
            for block in read_channel_blocks(source, analyzer.add_damage):
                analyzer.add_block(block)
                yield block

        def write_spool() -> Iterator[NDArray[np.float32]]:
            for waveform in convert_to_mono(analyze_blocks(), SAMPLE_RATE):
                spool.write(waveform.clip(-SPOOL_LIMIT, SPOOL_LIMIT).astype(SPOOL_DTYPE).tobytes())
                if get_position() > MAX_DURATION:
                    raise AudioError(f"{source}: the audio is longer than {MAX_DURATION // 3600} hours")
                on_progress(DECODING_SHARE * min(get_position() / (audio.duration or MAX_DURATION), 1.0))
                yield waveform

        def read_spool() -> Iterator[NDArray[np.float32]]:
            spool.seek(0)
            while content := spool.read(BLOCK_DURATION * SAMPLE_RATE * SPOOL_DTYPE.itemsize):
                yield np.frombuffer(content, SPOOL_DTYPE).astype(np.float32)
                on_progress(DECODING_SHARE + (1 - DECODING_SHARE) * get_position() / duration)

        loudness = measure_loudness(write_spool(), SAMPLE_RATE)
        if not (duration := get_position()):
            raise AudioError(f"{source}: the file has no decodable audio")
        waveforms = normalize_loudness(read_spool(), SAMPLE_RATE, loudness)
        encode_access_copy(write_peaks(waveforms, peaks_path), access_copy_path)
    frame_count = access_copy_path.stat().st_size // FRAME_SIZE
    return Analysis(duration, frame_count, loudness, analyzer.list_findings())
