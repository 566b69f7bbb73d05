"""Encodes the copy of a master that browsers play.

It is a sequence of constant-bitrate MP3 frames with no header, which ingest.audio.audio_stream adds.
Every browser plays that and seeks by arithmetic, with no index to download.
"""

from collections.abc import Iterable
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from asr.audio import build_frame

SAMPLE_RATE = 24_000
BIT_RATE = 48_000
FRAME_SAMPLE_COUNT = 576
FRAME_DURATION = FRAME_SAMPLE_COUNT / SAMPLE_RATE
FRAME_SIZE = FRAME_SAMPLE_COUNT * BIT_RATE // SAMPLE_RATE // 8
ENCODER_OPTIONS = {
    "compression_level": "7",  # LAME's "ok quality, really fast" level: 1.7 times as fast as level 5.
    "reservoir": "0",  # No frame holds another's bits, so frames can be cut out or replaced.
}
MUXER_OPTIONS = {"write_xing": "0", "id3v2_version": "0"}


def encode_access_copy(waveforms: Iterable[NDArray[np.float32]], destination: Path) -> None:
    """`waveforms` are consecutive blocks at SAMPLE_RATE."""
    sample_count = 0
    with av.open(str(destination), "w", format="mp3", options=MUXER_OPTIONS) as container:
        stream = container.add_stream(
            "libmp3lame", rate=SAMPLE_RATE, layout="mono", bit_rate=BIT_RATE, options=ENCODER_OPTIONS
        )
        for waveform in waveforms:
            frame = build_frame(waveform, SAMPLE_RATE)
            frame.pts = sample_count
            container.mux(stream.encode(frame))
            sample_count += len(waveform)
        container.mux(stream.encode(None))
