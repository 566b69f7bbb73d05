"""Waveform peaks: one byte per 8 ms of each access copy, read at any resolution."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from ingest.audio.access_copy import FRAME_DURATION, FRAME_SAMPLE_COUNT
from ingest.audio.storage import get_peaks_path
from ingest.errors import ArchiveError

if TYPE_CHECKING:
    from ingest.models import Recording

PEAKS_PER_FRAME = 3
PEAK_DURATION = FRAME_DURATION / PEAKS_PER_FRAME
PEAK_SAMPLE_COUNT = FRAME_SAMPLE_COUNT // PEAKS_PER_FRAME
MAX_PEAK = 255
MAX_BUCKET_COUNT = 100_000


def write_peaks(waveforms: Iterable[NDArray[np.float32]], path: Path) -> Iterator[NDArray[np.float32]]:
    """Pass `waveforms` on, and write their peaks to `path` on the way."""
    remainder = np.zeros(0, np.float32)
    with path.open("wb") as file:
        for waveform in waveforms:
            magnitudes = np.concatenate([remainder, np.abs(waveform)])
            whole_count = len(magnitudes) - len(magnitudes) % PEAK_SAMPLE_COUNT
            file.write(_quantize_peaks(magnitudes[:whole_count].reshape(-1, PEAK_SAMPLE_COUNT)))
            remainder = magnitudes[whole_count:]
            yield waveform
        if len(remainder):
            file.write(_quantize_peaks(remainder[np.newaxis]))


def read_peaks(
    recording: "Recording",
    start: float = 0.0,
    end: float | None = None,
    count: int = 1000,
    *,
    is_redacted: bool = True,
) -> bytes:
    """Return the largest magnitude, from 0 to 255, in each of `count` equal parts of the time range.

    Time outside the recording gives 0, and so do redactions unless staff pass `is_redacted=False`.
    """
    end = recording.duration if end is None else end
    if not (0 <= start <= end < 1e9 and 1 <= count <= MAX_BUCKET_COUNT):
        raise ArchiveError(
            f"expected 0 <= start <= end and 1 <= count <= {MAX_BUCKET_COUNT}, "
            f"not start={start} end={end} count={count}"
        )
    boundaries = (np.linspace(start, end, count + 1) / PEAK_DURATION + 1e-6).astype(np.int64)
    first_index = int(boundaries[0])
    stop_index = min(math.ceil(end / PEAK_DURATION - 1e-6), math.ceil(recording.duration / PEAK_DURATION))
    # The last element stays 0, and stands for all time after the range.
    peaks = np.zeros(max(stop_index - first_index, 0) + 1, np.uint8)
    for master in recording.masters.all():
        offset = master.first_frame * PEAKS_PER_FRAME
        index = max(first_index, offset)
        if (size := min(stop_index, master.frames.stop * PEAKS_PER_FRAME) - index) > 0:
            with suppress(FileNotFoundError):  # Verification reports it; the page works without a waveform.
                stored = np.fromfile(get_peaks_path(master.checksum), np.uint8, size, offset=index - offset)
                peaks[index - first_index :][: len(stored)] = stored
    for redaction in recording.redactions.all() if is_redacted else ():
        indexes = math.floor(redaction.start / PEAK_DURATION), math.ceil(redaction.end / PEAK_DURATION)
        peaks[max(indexes[0] - first_index, 0) : max(indexes[1] - first_index, 0)] = 0
    return np.maximum.reduceat(peaks, np.minimum(boundaries[:-1] - first_index, len(peaks) - 1)).tobytes()


def _quantize_peaks(magnitudes: NDArray[np.float32]) -> bytes:
    return np.rint(np.minimum(magnitudes.max(axis=1), 1) * MAX_PEAK).astype(np.uint8).tobytes()
