"""Encodes the copy of a recording that browsers play.

It is constant-bitrate MP3, which every browser plays and seeks by arithmetic, with no index to download.
At this sample rate and bitrate every frame is exactly 144 bytes and 24 ms.
"""

from collections.abc import Callable
from pathlib import Path

import av
import numpy as np

from asr.audio import read_audio_blocks
from asr.errors import AudioError

SAMPLE_RATE = 24_000
BIT_RATE = 48_000
CONTENT_TYPE = "audio/mpeg"
ENCODER_OPTIONS = {"compression_level": "5"}  # LAME's "good quality" level, which is faster than its default.
ENCODER_DELAY = 576  # Samples that LAME inserts before the signal.
DELAY_FIELD_OFFSET = 141  # From "Info" to the header's 12-bit delay and 12-bit padding.


def write_access_copy(source: Path, destination: Path, on_progress: Callable[[float], None]) -> float:
    """Encode the waveform that the recognizer reads, so both share a timeline. Return its duration."""
    sample_count = 0
    with av.open(str(destination), "w", format="mp3") as container:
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
    _write_encoder_delay(destination)
    return sample_count / SAMPLE_RATE


def _write_encoder_delay(path: Path) -> None:
    """Players skip the delay that the Info header states. Some FFmpeg versions understate it by 22 ms."""
    with path.open("r+b") as file:
        header = file.read(1024)
        offset = header.index(b"Info") + DELAY_FIELD_OFFSET
        padding = int.from_bytes(header[offset : offset + 3], "big") & 0xFFF
        file.seek(offset)
        file.write((ENCODER_DELAY << 12 | padding).to_bytes(3, "big"))
