import av
import numpy as np
import pytest

from asr.audio import read_waveform
from ingest.access_copy import write_access_copy
from tests.ingest.media import write_wav


@pytest.mark.parametrize("sample_rate", [8000, 44100])
def test_the_access_copy_has_the_recognizers_timeline_and_a_constant_frame_size(tmp_path, sample_rate):
    times = np.arange(5 * sample_rate) / sample_rate
    pulse = 0.5 * np.exp(-(((times - 3.21) / 0.002) ** 2)) * np.cos(2 * np.pi * 500 * (times - 3.21))
    # Summing these channels would cancel them.
    source = write_wav(tmp_path / "inverted.wav", np.stack([pulse, -pulse], axis=1), sample_rate)
    destination = tmp_path / "access.mp3"

    duration = write_access_copy(source, destination, lambda seconds: None)

    waveform = np.abs(read_waveform(destination))
    assert duration == pytest.approx(5.0, abs=0.001)
    assert waveform.argmax() / 16000 == pytest.approx(3.21, abs=0.002)
    assert waveform.max() > 0.3
    with av.open(str(destination)) as container:
        assert {packet.size for packet in container.demux() if packet.size} == {144}
