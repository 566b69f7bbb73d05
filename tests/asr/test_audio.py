import struct

import av
import numpy as np
import pytest

from asr.audio import probe_audio, read_audio_blocks, read_channel_blocks, read_waveform
from asr.errors import AudioError
from tests.asr.tiny_model import generate_bursts
from tests.ingest.media import write_wav


def write_compressed(path, waveform, sample_rate=16000, codec="mp3"):
    options = {"write_xing": "0", "id3v2_version": "0"} if codec == "mp3" else {}
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, sample_rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(waveform[None], "flt", "mono")
        frame.sample_rate, frame.pts = sample_rate, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return path


def test_resampling_keeps_duration_and_pitch(tmp_path):
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(25 * 44100) / 44100)
    waveform = read_waveform(write_wav(tmp_path / "tone.wav", tone, 44100))

    assert len(waveform) == 25 * 16000
    assert np.abs(np.fft.rfft(waveform[:16000])).argmax() == 440


def test_blocks_are_bounded_and_start_is_sample_exact(tmp_path):
    path = write_wav(tmp_path / "speech.wav", generate_bursts(25))
    blocks = list(read_audio_blocks(path, start=12.34))

    assert max(map(len, blocks)) <= 10 * 16000
    np.testing.assert_array_equal(np.concatenate(blocks), read_waveform(path)[197440:])


@pytest.mark.parametrize(
    "make_channels",
    [
        pytest.param(lambda speech, hiss: [speech, speech], id="identical"),
        pytest.param(lambda speech, hiss: [speech, -speech], id="inverted"),
        pytest.param(lambda speech, hiss: [0 * speech, speech], id="dead"),
        pytest.param(lambda speech, hiss: [hiss, speech], id="noisy"),
        pytest.param(lambda speech, hiss: [hiss, speech, -speech, speech] + [0 * speech] * 6, id="ten"),
    ],
)
def test_a_faulty_channel_does_not_erase_speech(tmp_path, make_channels):
    speech = generate_bursts(4) * (np.arange(64000) > 16000)
    hiss = 0.2 * np.random.default_rng(1).standard_normal(len(speech))
    waveform = read_waveform(write_wav(tmp_path / "tape.wav", np.stack(make_channels(speech, hiss), axis=1)))

    assert np.corrcoef(waveform, speech)[0, 1] > 0.99
    assert waveform.std() > 0.25 * speech.std()


def test_two_speakers_on_separate_channels_are_both_kept(tmp_path):
    is_first_half = np.arange(64000) < 32000
    loud, quiet = generate_bursts(4) * is_first_half, 0.05 * generate_bursts(4, seed=1) * ~is_first_half
    waveform = read_waveform(write_wav(tmp_path / "interview.wav", np.stack([loud, quiet], axis=1)))

    np.testing.assert_allclose(waveform, (loud + quiet) / 2, atol=1e-4)


def test_concatenated_files_may_change_sample_rate(tmp_path):
    first = write_compressed(tmp_path / "a.mp3", generate_bursts(2)).read_bytes()
    second = write_compressed(tmp_path / "b.mp3", generate_bursts(3), 24000).read_bytes()
    (tmp_path / "joined.mp3").write_bytes(first + second)

    assert len(read_waveform(tmp_path / "joined.mp3")) / 16000 == pytest.approx(4, abs=0.3)


def test_corrupt_packets_become_silence_and_later_times_do_not_drift(tmp_path):
    path = write_compressed(tmp_path / "speech.m4a", generate_bursts(6), codec="aac")
    expected_length = len(read_waveform(path))
    content = bytearray(path.read_bytes())
    content[4000:9000] = b"\xff" * 5000
    path.write_bytes(content)
    waveform = read_waveform(path)

    assert np.count_nonzero(waveform == 0) > 4000
    assert len(waveform) == expected_length


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file"),
        (b"", "is empty"),
        (b"These are notes.\n" * 200, "not a supported|no decodable"),
    ],
)
def test_unusable_files_are_named_with_their_cause(tmp_path, content, cause):
    path = tmp_path / "tape.mp3"
    if content is not None:
        path.write_bytes(content)

    with pytest.raises(AudioError, match=f"tape.mp3: .*({cause})"):
        probe_audio(path)


def test_a_playlist_does_not_open_other_files(tmp_path):
    write_wav(tmp_path / "private.wav", generate_bursts(1))
    (tmp_path / "list.ffconcat").write_text("ffconcat version 1.0\nfile private.wav\n")

    with pytest.raises(AudioError):
        probe_audio(tmp_path / "list.ffconcat")


@pytest.mark.parametrize(("tag", "dtype", "scale"), [(1, ">i2", 2**15), (1, ">i4", 2**31), (3, ">f4", 1)])
def test_a_big_endian_wav_file_decodes_without_its_trailing_chunk(tmp_path, tag, dtype, scale):
    speech = generate_bursts(1)
    samples, size = (speech * scale).astype(dtype).tobytes(), np.dtype(dtype).itemsize
    description = struct.pack(">4sIHHIIHH", b"fmt ", 16, tag, 1, 16000, 16000 * size, size, 8 * size)
    chunks = description + struct.pack(">4sI", b"data", len(samples)) + samples + b"JUNK\0\0\0\4ABCD"
    (tmp_path / "tape.wav").write_bytes(struct.pack(">4sI4s", b"RIFX", len(chunks) + 4, b"WAVE") + chunks)

    np.testing.assert_allclose(read_waveform(tmp_path / "tape.wav"), speech, atol=1e-4)


@pytest.mark.parametrize(
    ("suffix", "codec"),
    [(".ogg", "libopus"), (".mka", "flac"), (".flac", "flac"), (".ts", "mp2")],
)
def test_a_damaged_container_keeps_the_readable_audio_at_its_time(tmp_path, suffix, codec):
    path = write_compressed(tmp_path / f"tape{suffix}", generate_bursts(20), codec=codec)
    expected_waveform, content = read_waveform(path), bytearray(path.read_bytes())
    size = len(content) // 10
    content[4 * size : 5 * size] = np.random.default_rng(0).bytes(size)
    path.write_bytes(content)
    damaged_spans = []

    list(read_channel_blocks(path, lambda start, end: damaged_spans.append((start, end))))
    waveform = read_waveform(path)

    np.testing.assert_allclose(waveform[: 4 * 16000], expected_waveform[: 4 * 16000], atol=1e-4)
    assert len(waveform) / 16000 == pytest.approx(len(expected_waveform) / 16000, abs=0.02)
    assert any(start < 10 and end > 8 for start, end in damaged_spans)


def test_a_demux_error_that_persists_keeps_the_audio_before_it(tmp_path):
    path = write_compressed(tmp_path / "tape.wv", generate_bursts(30), codec="wavpack")
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2] + bytes(len(content) // 4) + content[-len(content) // 4 :])
    with av.open(str(path)) as container, pytest.raises(av.InvalidDataError):
        list(container.demux())

    assert 10 < len(read_waveform(path)) / 16000 < 20
    assert probe_audio(path).duration == 30


def test_an_implausible_sample_rate_is_refused(tmp_path):
    with pytest.raises(AudioError, match="sample_rate=1 "):
        probe_audio(write_wav(tmp_path / "tape.wav", generate_bursts(1), sample_rate=1))
