"""Reads the header of a big-endian WAV file, most of whose sample formats FFmpeg refuses."""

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


class SampleReader(io.RawIOBase):
    """The data chunk as a file of its own."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._offset = file, file.tell()
        self._size = min(size, file.seek(0, io.SEEK_END) - self._offset)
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
class RawSamples:
    reader: SampleReader
    demuxer_name: str
    demuxer_options: dict[str, str]


def find_rifx_samples(file: BinaryIO) -> RawSamples | None:
    """Return None, with `file` rewound, unless it is a RIFX file of uncompressed samples."""
    description = b""
    header = file.read(12)
    for _ in range(MAX_CHUNK_COUNT if header[:4] + header[8:] == b"RIFXWAVE" else 0):
        name, size = struct.unpack(">4sI", file.read(8).ljust(8, b"\0"))
        next_offset = file.tell() + size + size % 2
        if name == b"fmt ":
            description = file.read(min(size, 28)).ljust(28, b"\0")
        elif name == b"data" and description:
            tag, channel_count, sample_rate, frame_size, subformat = struct.unpack(">HHI4xH10xI", description)
            key = (subformat if tag == EXTENSIBLE_TAG else tag, frame_size // max(channel_count, 1))
            if key in DEMUXER_NAMES:
                options = {"sample_rate": str(sample_rate), "ch_layout": f"{channel_count}C"}
                return RawSamples(SampleReader(file, size), DEMUXER_NAMES[key], options)
        file.seek(next_offset)
    file.seek(0)
    return None
