import numpy as np
import pytest

from asr.audio import probe_audio, read_waveform
from ingest.audio.derivatives import write_derivatives
from ingest.audio.loudness import measure_loudness
from tests.ingest.media import write_wav

RATE = 16000
TIMES = np.arange(40 * RATE) / RATE


@pytest.fixture(scope="module")
def speech():
    """Syllables of noise over a tape's hiss."""
    noise, hiss = np.random.default_rng(0).standard_normal((2, len(TIMES)))
    return 0.08 * noise * np.maximum(np.sin(2 * np.pi * 3 * TIMES), 0) ** 2 + 0.001 * hiss


@pytest.fixture
def analyze_file(tmp_path):
    def derive_files(path):
        return write_derivatives(path, probe_audio(path), tmp_path / "a.mp3", tmp_path / "p", lambda _: None)

    return derive_files


@pytest.fixture
def list_findings(tmp_path, analyze_file):
    def analyze_waveform(waveform):
        findings = analyze_file(write_wav(tmp_path / "tape.wav", waveform)).findings
        return [(finding.kind, finding.start, finding.end, finding.value) for finding in findings]

    return analyze_waveform


def select_span(start, end):
    return (start <= TIMES) & (end > TIMES)


def test_a_clean_stereo_transfer_has_no_finding(speech, list_findings):
    assert list_findings(np.stack([speech, 0.5 * speech], axis=1)) == []


@pytest.mark.parametrize("ceiling", [1.0, 0.6])
def test_clipping_is_timed_at_and_below_full_scale(speech, list_findings, ceiling):
    overload = 3 * np.sin(2 * np.pi * 220 * TIMES) * select_span(12, 14)

    ((kind, start, end, _),) = list_findings((speech + overload).clip(-ceiling, ceiling))

    assert (kind, start, end) == ("clipping", pytest.approx(12, abs=0.01), pytest.approx(14, abs=0.01))


def test_a_dropout_is_timed(speech, list_findings):
    assert list_findings(speech * ~select_span(21.06, 21.10)) == [("dropout", 21.06, 21.1, None)]


def test_pauses_that_an_editor_emptied_are_not_dropouts(list_findings):
    envelope = 0.001 + 0.08 * np.sin(3 * np.pi * TIMES) ** 4
    sentences = envelope * np.random.default_rng(0).standard_normal(len(TIMES)) * (TIMES % 2 < 5 / 3)

    assert list_findings(sentences) == []


def test_a_long_stretch_of_hiss_is_a_silence(speech, list_findings):
    hiss = 0.001 * np.random.default_rng(1).standard_normal(len(TIMES))

    assert list_findings(np.where(select_span(15, 32), hiss, speech)) == [("silence", 15, 32, None)]


@pytest.mark.parametrize(("tone", "expected_frequency"), [(50.4, 50), (120, 60)])
def test_hum_gives_the_mains_frequency(speech, list_findings, tone, expected_frequency):
    hum = 0.01 * np.sin(2 * np.pi * tone * TIMES) * select_span(10, 40)

    assert list_findings(speech + hum) == [("hum", 10, 40, expected_frequency)]


@pytest.mark.parametrize(
    ("gains", "expected_kind", "expected_channel"),
    [((0.001, 1), "dead_channel", 1), ((1, -0.8), "inverted_channel", 2)],
)
def test_a_faulty_channel_is_named(speech, list_findings, gains, expected_kind, expected_channel):
    assert list_findings(np.outer(speech, gains)) == [(expected_kind, 0, 40, expected_channel)]


def test_telephone_bandwidth_is_measured(speech, list_findings):
    spectrum = np.fft.rfft(speech) * (np.fft.rfftfreq(len(speech), 1 / RATE) < 3400)

    assert list_findings(np.fft.irfft(spectrum)) == [("low_bandwidth", 0, 40, pytest.approx(3400, abs=150))]


def test_a_truncated_wav_file_states_what_its_header_declares(speech, tmp_path, analyze_file):
    path = write_wav(tmp_path / "tape.wav", speech)
    path.write_bytes(path.read_bytes()[: 44 + 2 * 30 * RATE])

    (finding,) = analyze_file(path).findings

    assert (finding.kind, finding.start, finding.value) == ("truncation", 30, 40)


def test_loudness_agrees_with_the_reference_tone_of_bs_1770():
    tone = np.sin(2 * np.pi * 997 * TIMES[: 5 * RATE], dtype=np.float32)

    assert measure_loudness([tone], RATE) == pytest.approx(-3.01, abs=0.1)


@pytest.mark.parametrize("gain", [0.1, 2.0])
def test_access_copies_are_equally_loud_despite_a_click(speech, tmp_path, analyze_file, gain):
    waveform = gain * speech[: 10 * RATE]
    waveform[5 * RATE] = min(3 * gain, 0.9)

    analyze_file(write_wav(tmp_path / "tape.wav", waveform))

    access_copy = read_waveform(tmp_path / "a.mp3")
    assert measure_loudness([access_copy], RATE) == pytest.approx(-19, abs=1)
    assert np.abs(access_copy).max() < 1
