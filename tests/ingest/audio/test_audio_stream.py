import random

import av
import numpy as np
import pytest

from asr.audio import read_audio_blocks, read_waveform
from ingest.audio.access_copy import FRAME_SIZE, SAMPLE_RATE, encode_access_copy
from ingest.audio.audio_stream import build_audio_stream
from ingest.audio.storage import get_access_copy_path
from tests.ingest.factories import create_recording
from tests.ingest.media import write_wav


def build_pulse(time, sample_rate=16000):
    offsets = np.arange(5 * sample_rate) / sample_rate - time
    return 0.5 * np.exp(-((offsets / 0.002) ** 2)) * np.cos(2 * np.pi * 500 * offsets)


@pytest.fixture
def store_sides(archive, tmp_path):
    def store_waveforms(*waveforms, sample_rate=16000):
        recording, first_frame = create_recording(), 0
        for index, waveform in enumerate(waveforms):
            path = get_access_copy_path(f"{index:064}")
            path.parent.mkdir(parents=True, exist_ok=True)
            source = write_wav(tmp_path / "side.wav", waveform, sample_rate)
            encode_access_copy(read_audio_blocks(source, SAMPLE_RATE), path)
            first_frame = recording.masters.create(
                checksum=path.stem,
                byte_count=0,
                sample_rate=sample_rate,
                channel_count=1,
                first_frame=first_frame,
                frame_count=path.stat().st_size // FRAME_SIZE,
            ).frames.stop
        return recording

    return store_waveforms


@pytest.fixture
def decode_stream(tmp_path):
    def decode_magnitudes(stream):
        (tmp_path / "stream.mp3").write_bytes(stream.read_bytes(0, stream.size))
        return np.abs(read_waveform(tmp_path / "stream.mp3"))

    return decode_magnitudes


@pytest.mark.parametrize("sample_rate", [8000, 44100])
def test_the_stream_has_the_recognizers_timeline_and_a_constant_frame_size(
    store_sides, decode_stream, tmp_path, sample_rate
):
    pulse = build_pulse(3.21, sample_rate)
    # Summing these channels would cancel them.
    recording = store_sides(np.stack([pulse, -pulse], axis=1), sample_rate=sample_rate)

    magnitudes = decode_stream(build_audio_stream(recording))

    assert magnitudes.argmax() / 16000 == pytest.approx(3.21, abs=0.002)
    assert magnitudes.max() > 0.2
    with av.open(str(tmp_path / "stream.mp3")) as container:
        assert {packet.size for packet in container.demux() if packet.size} == {144}


def test_a_clip_across_two_sides_keeps_the_recordings_times(store_sides, decode_stream):
    recording = store_sides(build_pulse(1.0), build_pulse(2.0))
    stream = build_audio_stream(recording, 4.0, 8.0)

    magnitudes = decode_stream(stream)

    expected_time = recording.masters.last().start + 2.0
    assert stream.start + magnitudes.argmax() / 16000 == pytest.approx(expected_time, abs=0.002)
    assert 4.0 <= len(magnitudes) / 16000 <= 4.15


@pytest.mark.parametrize("start", [1.0, 1.008, 1.023])
def test_no_sound_of_a_redacted_range_remains(store_sides, decode_stream, start):
    waveform = np.zeros(3 * 16000)
    waveform[round(start * 16000) :][:8000] = np.random.default_rng(0).uniform(-0.5, 0.5, 8000)
    recording = store_sides(waveform)
    recording.redactions.create(start=start, end=start + 0.5)

    assert decode_stream(build_audio_stream(recording)).max() < 0.001
    assert decode_stream(build_audio_stream(recording, is_redacted=False)).max() > 0.1


def test_any_byte_range_equals_that_part_of_the_whole(store_sides):
    recording = store_sides(build_pulse(1.0), build_pulse(2.0))
    recording.redactions.create(start=0.9, end=1.1)
    stream = build_audio_stream(recording, 0.5)
    content, generator = stream.read_bytes(0, stream.size), random.Random(0)

    assert len(content) == stream.size
    for offset in [0, 1, 143, 144, *generator.sample(range(stream.size), 200)]:
        size = generator.choice([1, 2, 144, 145, 20_000])
        assert stream.read_bytes(offset, size) == content[offset : offset + size]
