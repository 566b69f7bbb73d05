"""Encodes the copy of a master that browsers play.

It is a sequence of constant-bitrate MP3 frames with no header, which ingest.audio_stream adds. Every browser
plays that and seeks by arithmetic, with no index to download.
"""

from collections.abc import Callable
from pathlib import Path

import av
import numpy as np

from asr.audio import read_audio_blocks
from asr.errors import AudioError

SAMPLE_RATE = 24_000
BIT_RATE = 48_000
FRAME_SAMPLE_COUNT = 576
FRAME_DURATION = FRAME_SAMPLE_COUNT / SAMPLE_RATE
FRAME_SIZE = FRAME_SAMPLE_COUNT * BIT_RATE // SAMPLE_RATE // 8
ENCODER_OPTIONS = {
    "compression_level": "5",  # LAME's "good quality" level, which is faster than its default.
    "reservoir": "0",  # No frame holds another's bits, so frames can be cut out or replaced.
}
MUXER_OPTIONS = {"write_xing": "0", "id3v2_version": "0"}


def write_access_copy(source: Path, destination: Path, on_progress: Callable[[float], None]) -> float:
    """Encode the waveform that the recognizer reads, so both share a timeline. Return its duration."""
    sample_count = 0
    with av.open(str(destination), "w", format="mp3", options=MUXER_OPTIONS) as container:
        stream = container.add_stream(
            "libmp3lame", rate=SAMPLE_RATE, layout="mono", bit_rate=BIT_RATE, options=ENCODER_OPTIONS
        )
        for block in read_audio_blocks(source, SAMPLE_RATE):
            frame = av.AudioFrame.from_ndarray(np.clip(block, -1, 1)[np.newaxis], "fltp", "mono")
            frame.sample_rate = SAMPLE_RATE
            frame.pts = sample_count
            container.mux(stream.encode(frame))
            sample_count += len(block)
            on_progress(sample_count / SAMPLE_RATE)
        if not sample_count:
            raise AudioError(f"{source}: the file has no decodable audio")
        container.mux(stream.encode(None))
    return sample_count / SAMPLE_RATE
