"""Writes small media and transcript files for tests."""

import wave

import av

from ingest.formats import write_transcript
from tests.asr.tiny_model import generate_bursts
from tests.ingest.factories import build_segment


def write_wav(path, waveform, sample_rate=16000):
    """`waveform` has shape (samples,) or (samples, channels)."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((waveform.shape[1] if waveform.ndim == 2 else 1, 2, sample_rate, 0, "NONE", ""))
        file.writeframes((waveform * 32767).astype("<i2").tobytes())
    return path


def write_speech(path, duration=2.0, seed=0):
    """Write sound that the tiny model decodes into words. Each `seed` gives different bytes."""
    return write_wav(path, generate_bursts(duration, seed))


def write_transcribed_speech(path, text="roob ayaa da'ay", duration=2.0, seed=0):
    write_speech(path, duration, seed)
    write_vtt(path.with_suffix(".vtt"), build_segment(text))
    return path


def write_vtt(path, *segments):
    path.write_text(write_transcript(segments, "vtt"), encoding="utf-8")


def list_media_files(home_directory):
    return sorted(path for path in (home_directory / "media").rglob("*") if path.is_file())


def convert_audio(source, destination, codec_name, **tags):
    """Encode `source` with the codec's defaults, in the container that the suffix of `destination` names."""
    with av.open(str(source)) as reader, av.open(str(destination), "w") as writer:
        writer.metadata.update(tags)
        rate = reader.streams.audio[0].codec_context.rate
        stream = writer.add_stream(codec_name, rate=rate, layout="mono")
        for frame in (*reader.decode(audio=0), None):
            writer.mux(stream.encode(frame))
    return destination
