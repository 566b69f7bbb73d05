"""Decodes the speech sets with the Somali model, and caches the segments between benchmark runs."""

import hashlib
import pickle
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from tqdm import tqdm

from asr.audio import probe_audio, read_audio_blocks
from asr.encoder.filterbank import SAMPLE_RATE
from asr.manifest import read_manifest
from asr.model import find_model
from asr.parallel import map_in_threads
from asr.transcript import Segment
from asr.voice_activity import find_speech_windows

HUMAN_SET = "somali-fleurs"
SYNTHETIC_SET = "somali-synthetic"
UTTERANCES_PER_CLIP = 100


@dataclass(frozen=True)
class Clip:
    name: str
    sentence: str
    duration: float
    segments: tuple[Segment, ...]


@cache
def get_recognizer():
    from asr.recognizer import load_recognizer

    return load_recognizer("so")


def decode_set(data_directory: Path, name: str) -> list[Clip]:
    """Return the clips of `name`/dev.tsv."""

    def decode_clips() -> Iterable[Clip]:
        for row in tqdm(read_manifest(data_directory / "speech" / name / "dev.tsv"), name, disable=None):
            yield decode_file(row.audio_path, row.sentence)

    return load_cached_clips(name, decode_clips)


def decode_file(path: Path, sentence: str = "") -> Clip:
    segments = tuple(get_recognizer().transcribe_file(path))
    return Clip(f"{path.parent.parent.name}/{path.stem}", sentence, probe_audio(path).duration, segments)


def load_cached_clips(name: str, decode_clips: Callable[[], Iterable[Clip]]) -> list[Clip]:
    """The cache is keyed by the model's files. Delete it after a change to the decoder's code."""
    digest = hashlib.sha256()
    for path in sorted(find_model("so", None).iterdir()):
        if path.suffix != ".md":
            digest.update(path.read_bytes())
    path = (
        user_cache_path("raadi-benchmarks", ensure_exists=True) / f"{name}-{digest.hexdigest()[:12]}.pickle"
    )
    if not path.exists():
        path.write_bytes(pickle.dumps(list(decode_clips())))
    return pickle.loads(path.read_bytes())


def decode_other_speech(data_directory: Path, hours: float) -> list[Clip]:
    """Return at least `hours` of Mboshi decoded as Somali, in which no query is said."""
    rows = read_manifest(data_directory / "speech" / "mboshi" / "train.tsv")
    clips: list[Clip] = []
    for start in tqdm(range(0, len(rows), UTTERANCES_PER_CLIP), "mboshi", disable=None):
        if sum(clip.duration for clip in clips) >= hours * 3600:
            break
        paths = [row.audio_path for row in rows[start : start + UTTERANCES_PER_CLIP]]
        clips += load_cached_clips(f"mboshi-{start}", partial(_decode_concatenation, paths))
    return clips


def _decode_concatenation(paths: list[Path]) -> list[Clip]:
    waveform = np.concatenate([block for path in paths for block in read_audio_blocks(path)])
    segments = map_in_threads(get_recognizer().transcribe_window, find_speech_windows(iter([waveform]), 0))
    return [Clip(f"mboshi/{paths[0].stem}", "", len(waveform) / SAMPLE_RATE, tuple(segments))]
