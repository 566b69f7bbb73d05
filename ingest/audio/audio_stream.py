"""Assembles one MP3 file from frames of a recording's access copies, with no encoding.

That joins tape sides, cuts clips and silences redactions at the cost of a file read.
"""

import hashlib
import math
import struct
from dataclasses import dataclass
from pathlib import Path

from ingest.audio.access_copy import FRAME_DURATION, FRAME_SIZE
from ingest.audio.storage import get_access_copy_path
from ingest.models import Recording

CONTENT_TYPE = "audio/mpeg"
# MPEG-2 layer III, 48 kbit/s, 24 kHz, mono. Side information of zeros declares an empty spectrum.
FRAME_HEADER = bytes.fromhex("fff364c4")
SILENT_FRAME = FRAME_HEADER.ljust(FRAME_SIZE, b"\0")
SIDE_INFORMATION_SIZE = 9
ENCODER_DELAY = 576  # Samples that LAME inserts before the signal.
# The encoder's delay and its overlapping transforms spread a sample over this many following frames.
SPREAD_FRAME_COUNT = 3


@dataclass(frozen=True, slots=True)
class AudioStream:
    """Frame indexes count from the start of the recording's first access copy."""

    parts: tuple[tuple[Path, range], ...]  # Each access copy and its frames.
    frames: range
    silent_frames: tuple[range, ...]

    @property
    def start(self) -> float:
        """The time in the recording at which the stream's own time is 0."""
        return self.frames.start * FRAME_DURATION

    @property
    def size(self) -> int:
        return (1 + len(self.frames)) * FRAME_SIZE

    def compute_etag(self) -> str:
        """Raise FileNotFoundError if an access copy is missing."""
        versions = [path.stat().st_mtime_ns for path, _frames in self.parts]
        return f'"{hashlib.sha256(repr((self, versions)).encode("utf-8", "replace")).hexdigest()[:24]}"'

    def read_bytes(self, offset: int, size: int) -> bytes:
        """Files are opened per call, so that an abandoned response leaves no descriptor open."""
        first_index, skipped_size = divmod(offset, FRAME_SIZE)
        stop_index = math.ceil((offset + size) / FRAME_SIZE)
        header = b"" if first_index else self._build_info_frame()
        content = header + self._read_frames(self.frames[max(first_index - 1, 0) : max(stop_index - 1, 0)])
        return content[skipped_size : skipped_size + size]

    def _read_frames(self, frames: range) -> bytes:
        content = bytearray()
        for path, part_frames in self.parts:
            if overlap := _intersect_ranges(frames, part_frames):
                with path.open("rb") as file:
                    file.seek((overlap.start - part_frames.start) * FRAME_SIZE)
                    content += file.read(len(overlap) * FRAME_SIZE)
        for silent_frames in self.silent_frames:
            if overlap := _intersect_ranges(frames, silent_frames):
                offset = (overlap.start - frames.start) * FRAME_SIZE
                content[offset : offset + len(overlap) * FRAME_SIZE] = SILENT_FRAME * len(overlap)
        return bytes(content)

    def _build_info_frame(self) -> bytes:
        """State the frame count, the size, and in LAME's extension the delay that players skip."""
        info = b"Info" + struct.pack(">III", 0b11, len(self.frames), self.size)
        extension = b"LAME3.100".ljust(21, b"\0") + (ENCODER_DELAY << 12).to_bytes(3, "big")
        return (FRAME_HEADER + bytes(SIDE_INFORMATION_SIZE) + info + extension).ljust(FRAME_SIZE, b"\0")


def build_audio_stream(
    recording: Recording, start: float = 0.0, end: float | None = None, *, is_redacted: bool = True
) -> AudioStream:
    """Return the recording from `start` to `end`, widened to whole frames. Only staff get it unredacted."""
    parts = tuple(
        (get_access_copy_path(master.checksum), master.frames) for master in recording.masters.all()
    )
    frames = range(parts[-1][1].stop if parts else 0)
    redactions = recording.redactions.all() if is_redacted else ()
    return AudioStream(
        parts,
        _intersect_ranges(frames, _cover_times(start, len(frames) * FRAME_DURATION if end is None else end)),
        tuple(_cover_times(redaction.start, redaction.end) for redaction in redactions),
    )


def _cover_times(start: float, end: float) -> range:
    return range(math.floor(start / FRAME_DURATION), math.ceil(end / FRAME_DURATION) + SPREAD_FRAME_COUNT)


def _intersect_ranges(first: range, second: range) -> range:
    return range(max(first.start, second.start), min(first.stop, second.stop))
