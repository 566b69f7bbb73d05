"""Synthetic Somali speech and IPA transcriptions from the espeak-ng program."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from asr.audio import read_waveform
from asr.errors import ModelError

# espeak-ng has no Somali voice. Its Arabic voice has the pharyngeals and uvulars under these names.
ARABIC_PHONEMES = {
    "aa": "a:", "ee": "e:", "ii": "i:", "oo": "o:", "uu": "u:",
    "dh": "dH", "kh": "X", "sh": "S", "x": "H", "c": "A", "j": "dZ", "y": "j", "'": "?",
    "p": "b", "v": "f", "z": "s",
}  # fmt: skip


@dataclass(frozen=True, slots=True)
class Voice:
    variant: str = "m3"
    words_per_minute: int = 150
    pitch: int = 50


def synthesize_somali(text: str, voice: Voice | None = None) -> NDArray[np.float32]:
    """Return a 16 kHz waveform of `text`, which must have its numbers written as words."""
    voice = voice or Voice()
    phonemes = " ".join(_spell_phonemes(word) for word in re.findall(r"[a-z']+", text.lower()))
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "speech.wav"
        options = ["-s", str(voice.words_per_minute), "-p", str(voice.pitch), "-w", str(path)]
        _run_espeak(f"[[{phonemes}]]", "-v", f"ar+{voice.variant}", *options)
        return read_waveform(path)


def transcribe_ipa(sentence: str, voice_name: str) -> str:
    """Return the IPA of `sentence`, with words separated by whitespace and phonemes by `_`."""
    return _run_espeak(sentence, "-v", voice_name, "-q", "--ipa", "--sep=_")


def _spell_phonemes(word: str) -> str:
    letters = re.findall(r"aa|ee|ii|oo|uu|dh|kh|sh|.", word)
    phonemes = [ARABIC_PHONEMES.get(letter, letter) for letter in letters]
    vowel_indexes = [index for index, letter in enumerate(letters) if letter[0] in "aeiou"]
    if len(vowel_indexes) > 1:
        phonemes[vowel_indexes[-2]] = "'" + phonemes[vowel_indexes[-2]]
    # The bar keeps adjacent phonemes from being read as one longer phoneme name.
    return "|".join(phonemes)


def _run_espeak(text: str, *arguments: str) -> str:
    try:
        command = ["espeak-ng", "--stdin", "-b", "1", *arguments]
        return subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=True).stdout
    except FileNotFoundError as error:
        raise ModelError("The program espeak-ng is not on PATH; install it to synthesize speech") from error
