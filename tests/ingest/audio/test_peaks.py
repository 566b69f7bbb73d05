import numpy as np
import pytest

from asr.audio import read_waveform
from ingest.audio.audio_stream import build_audio_stream
from ingest.audio.peaks import read_peaks
from ingest.discovery import Source, SourceGroup
from ingest.errors import ArchiveError
from ingest.pipeline import IngestOptions, ingest_group
from tests.ingest.media import write_wav


@pytest.fixture
def recording(archive, tmp_path):
    """Two sides of 12 s, with 0.1 s of sound at 1 s of the first and at 11 s of the second."""
    times, sources = np.arange(12 * 44100) / 44100, []
    for start in (1, 11):
        waveform = 0.5 * np.sin(2 * np.pi * 500 * times) * ((times >= start) & (times < start + 0.1))
        sources.append(Source(write_wav(tmp_path / f"{start}.wav", waveform, 44100)))
    return ingest_group(SourceGroup("tape", tuple(sources)), IngestOptions(language="sw")).recording


def find_loud_indexes(peaks):
    return [index for index, peak in enumerate(peaks) if peak > 20]


def test_peaks_and_playback_have_the_sound_at_its_time_at_any_resolution(recording, tmp_path):
    start = recording.masters.last().start + 11
    stream = build_audio_stream(recording)
    (tmp_path / "stream.mp3").write_bytes(stream.read_bytes(0, stream.size))

    assert find_loud_indexes(read_peaks(recording, 0, 30, 30)) == [1, 23]
    indexes = find_loud_indexes(read_peaks(recording, start - 0.5, start + 0.5, 1000))
    assert (indexes[0], indexes[-1]) == pytest.approx((500, 600), abs=8)
    loud_times = np.flatnonzero(np.abs(read_waveform(tmp_path / "stream.mp3")) > 0.08) / 16000
    assert (loud_times[0], loud_times[-1]) == pytest.approx((1, start + 0.1), abs=0.002)


def test_a_redaction_is_flat_except_for_staff(recording):
    recording.redactions.create(start=1.0, end=1.1)

    assert find_loud_indexes(read_peaks(recording, 0, 24, 24)) == [23]
    assert find_loud_indexes(read_peaks(recording, 1.05, 2, 100)) == []
    assert find_loud_indexes(read_peaks(recording, 0, 24, 24, is_redacted=False)) == [1, 23]


def test_a_range_outside_the_recording_is_flat_and_an_invalid_one_is_refused(recording):
    assert read_peaks(recording, 100, 1e8, 5) == bytes(5)
    for arguments in [(2, 1, 5), (0, float("nan"), 5), (0, 1, 0), (0, 1, 10**9)]:
        with pytest.raises(ArchiveError):
            read_peaks(recording, *arguments)
