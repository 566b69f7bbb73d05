"""Reads a WAV file's header, for what FFmpeg does not do.

It refuses most big-endian sample formats, and discards the declared length of a truncated file.
"""

import io
import struct
from dataclasses import dataclass
from typing import Any, BinaryIO

PCM_TAG, FLOAT_TAG, EXTENSIBLE_TAG = 1, 3, 0xFFFE
# FFmpeg's raw demuxers, by format tag and bytes per sample.
DEMUXER_NAMES = {
    (PCM_TAG, 1): "u8",
    (PCM_TAG, 2): "s16be",
    (PCM_TAG, 3): "s24be",
    (PCM_TAG, 4): "s32be",
    (FLOAT_TAG, 4): "f32be",
    (FLOAT_TAG, 8): "f64be",
    (6, 1): "alaw",
    (7, 1): "mulaw",
}
MAX_CHUNK_COUNT = 1000
UNKNOWN_SIZES = (0x7FFF0000, 0x7FFFF000, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF)


class SampleReader(io.RawIOBase):
    """The data chunk as a file of its own."""

    def __init__(self, file: BinaryIO, header: "WavHeader") -> None:
        self._file, self._offset = file, header.data_offset
        self._size = min(header.data_size, file.seek(0, io.SEEK_END) - self._offset)
        file.seek(self._offset)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        origins = (0, self._file.tell() - self._offset, self._size)
        return self._file.seek(self._offset + origins[whence] + offset) - self._offset

    def readinto(self, buffer: Any) -> int:
        content = self._file.read(max(0, min(len(buffer), self._size - self.tell())))
        buffer[: len(content)] = content
        return len(content)


@dataclass(frozen=True, slots=True)
class WavHeader:
    is_big_endian: bool
    demuxer_name: str  # For the samples if they are big-endian; empty if they are compressed.
    channel_count: int
    sample_rate: int
    frame_size: int
    data_offset: int
    data_size: int

    def get_declared_duration(self) -> float:
        """Return 0 for compressed samples, and for the sizes that a streaming writer puts in."""
        is_known = self.demuxer_name and self.sample_rate and self.data_size not in UNKNOWN_SIZES
        return self.data_size / self.frame_size / self.sample_rate if is_known else 0.0


def read_wav_header(file: BinaryIO) -> WavHeader | None:
    """Return None unless `file` is a RIFF or RIFX WAV file. The caller rewinds it."""
    description, start = b"", file.read(12)
    order = {b"RIFFWAVE": "<", b"RIFXWAVE": ">"}.get(start[:4] + start[8:])
    for _ in range(MAX_CHUNK_COUNT if order else 0):
        name, size = struct.unpack(f"{order}4sI", file.read(8).ljust(8, b"\0"))
        offset = file.tell()
        if name == b"fmt ":
            description = file.read(min(size, 28)).ljust(28, b"\0")
        elif name == b"data" and description:
            tag, channel_count, rate, frame_size, subformat = struct.unpack(f"{order}HHI4xH10xI", description)
            key = (subformat if tag == EXTENSIBLE_TAG else tag, frame_size // max(channel_count, 1))
            return WavHeader(
                order == ">", DEMUXER_NAMES.get(key, ""), channel_count, rate, frame_size, offset, size
            )
        file.seek(offset + size + size % 2)
    return None
