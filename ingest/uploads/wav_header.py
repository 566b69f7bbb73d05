"""The header of a captured WAV file, which has the same size before and after it becomes RF64."""

import struct

SAMPLE_SIZE = 3  # 24-bit PCM.
HEADER_SIZE = 80
MAX_RIFF_SIZE = 0xFFFFFFFF


def build_wav_header(sample_rate: int, channel_count: int, data_size: int | None) -> bytes:
    """With `data_size=None` the length is declared unknown, so that an unfinished file plays to its end."""
    frame_size = SAMPLE_SIZE * channel_count
    riff_size = MAX_RIFF_SIZE if data_size is None else HEADER_SIZE - 8 + data_size + data_size % 2
    # EBU Tech 3306: a JUNK chunk reserves the room of the ds64 chunk, which holds 64-bit sizes.
    signature, size_chunk = b"RIFF", struct.pack("<4sI28x", b"JUNK", 28)
    if data_size is not None and riff_size >= MAX_RIFF_SIZE:
        size_chunk = struct.pack("<4sIQQQI", b"ds64", 28, riff_size, data_size, data_size // frame_size, 0)
        signature, riff_size, data_size = b"RF64", MAX_RIFF_SIZE, None
    description = (1, channel_count, sample_rate, sample_rate * frame_size, frame_size, 8 * SAMPLE_SIZE)
    return (
        struct.pack("<4sI4s", signature, riff_size, b"WAVE")
        + size_chunk
        + struct.pack("<4sIHHIIHH", b"fmt ", 16, *description)
        + struct.pack("<4sI", b"data", MAX_RIFF_SIZE if data_size is None else data_size)
    )
