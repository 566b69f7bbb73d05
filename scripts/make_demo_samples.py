"""Generates the audio and transcripts in portal/demo/samples from samples.toml. Needs espeak-ng on PATH.

Run it as `python -m scripts.make_demo_samples`.
"""

import re
import subprocess
import tempfile
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from asr.audio import read_waveform
from asr.encoder.filterbank import SAMPLE_RATE
from asr.training.synthesis import Voice, synthesize_somali
from asr.transcript import Segment, Word
from ingest.formats import write_transcript
from portal.demo.manifest import Sample, read_manifest

VOICES = {
    "Daadihiye": Voice("m3", 150, 45),
    "Weriye": Voice("f2", 155, 55),
    "Oday": Voice("m7", 140, 30),
    "Ayeeyo": Voice("f4", 140, 45),
    "Présentatrice": Voice("f3", 165, 50),
    "المذيع": Voice("m2", 150, 40),
}
WORD_PAUSE, COMMA_PAUSE, SENTENCE_PAUSE = 0.03, 0.25, 0.7
SILENCE_AMPLITUDE = 0.003
BIT_RATE = 16_000
ARABIC_VOWEL_MARKS = re.compile("[\u064b-\u0652]")

Waveform = NDArray[np.float32]


def synthesize_speech(text: str, language: str, voice: Voice) -> Waveform:
    """Return the waveform of `text` without leading and trailing silence."""
    if language == "so":
        waveform = synthesize_somali(text, voice)
    else:
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "speech.wav")
            options = ["-v", f"{language}+{voice.variant}", "-s", str(voice.words_per_minute)]
            subprocess.run(["espeak-ng", *options, "-p", str(voice.pitch), "-w", str(path), text], check=True)
            waveform = read_waveform(path)
    audible_indexes = np.flatnonzero(np.abs(waveform) > SILENCE_AMPLITUDE)
    return waveform[audible_indexes[0] : audible_indexes[-1] + 1]


def generate_silence(duration: float) -> Waveform:
    return np.zeros(round(duration * SAMPLE_RATE), np.float32)


def synthesize_sample(sample: Sample) -> tuple[Waveform, list[Segment]]:
    """A sample with a transcript is synthesized word by word, so that its word times are exact."""
    parts = [generate_silence(SENTENCE_PAUSE)]
    segments = []
    for speaker, sentence in sample.lines:
        words = []
        for text in sentence.split() if sample.has_transcript else [sentence]:
            start = sum(map(len, parts)) / SAMPLE_RATE
            parts.append(synthesize_speech(text, sample.language, VOICES[speaker]))
            words.append(Word(start, start + len(parts[-1]) / SAMPLE_RATE, ARABIC_VOWEL_MARKS.sub("", text)))
            parts.append(generate_silence(COMMA_PAUSE if text.endswith((",", "،")) else WORD_PAUSE))
        text = " ".join(word.text for word in words)
        segments.append(Segment(words[0].start, words[-1].end, text, sample.language, tuple(words), speaker))
        parts.append(generate_silence(SENTENCE_PAUSE))
    return np.concatenate(parts), segments


def write_opus(waveform: Waveform, path: Path) -> None:
    # Without bitexact, the Ogg serial number is random and the file changes on every run.
    with av.open(str(path), "w", container_options={"fflags": "+bitexact"}) as container:
        container.metadata["comment"] = "Synthetic speech made with espeak-ng"
        stream = container.add_stream("libopus", rate=SAMPLE_RATE, layout="mono", bit_rate=BIT_RATE)
        frame = av.AudioFrame.from_ndarray(0.8 * waveform[np.newaxis], "flt", "mono")
        frame.sample_rate = SAMPLE_RATE
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def main() -> None:
    for sample in read_manifest().samples:
        waveform, segments = synthesize_sample(sample)
        write_opus(waveform, sample.audio_path)
        if sample.has_transcript:
            sample.transcript_path.write_text(write_transcript(segments, "json"), encoding="utf-8")
        print(f"{sample.audio_path}: {len(waveform) / SAMPLE_RATE:.1f} s")


if __name__ == "__main__":
    main()
