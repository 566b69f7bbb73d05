"""The real conversion and engine, on a random checkpoint."""

import hashlib
import shutil
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from itertools import pairwise

import pytest

from asr.errors import ModelError
from asr.hub.snapshot import Part, Snapshot
from asr.recognizer import load_recognizer
from asr.whisper.cache import get_snapshot, install_whisper
from asr.whisper.engine import BASE_TOKEN_COUNT, TOKENS_PER_SECOND, WhisperEngine
from tests.asr.tiny_model import generate_bursts
from tests.asr.whisper.scripted_engine import score_by_level
from tests.ingest.media import write_wav


@pytest.fixture
def snapshot(checkpoint_paths, tmp_path, monkeypatch):
    """Served by a local hub that ignores Range headers."""
    shutil.copytree(checkpoint_paths["config.json"].parent, tmp_path / "hub/test/whisper/resolve/main")
    parts = tuple(
        Part(path.stem, 0, path.stat().st_size, hashlib.sha256(path.read_bytes()).hexdigest(), name)
        for name, path in checkpoint_paths.items()
    )
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")
    ) as server:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield Snapshot("test/whisper", "main", parts, tmp_path / "cache")
        server.shutdown()


def test_the_first_use_states_the_size_and_keeps_only_the_converted_model(snapshot, tmp_path, capsys):
    directory = install_whisper(snapshot)
    shutil.rmtree(tmp_path / "hub")

    assert install_whisper(snapshot) == directory
    assert " MB" in capsys.readouterr().err.splitlines()[0]
    assert (directory / "model.bin").is_file() and not list(snapshot.directory.glob("*.bin"))


def test_a_failed_download_names_the_command_that_resumes_it(snapshot, tmp_path, monkeypatch):
    monkeypatch.setenv("RAADI_CACHE_DIRECTORY", str(tmp_path / "cache"))

    with pytest.raises(ModelError, match=r"status 404.*`raadi model download whisper-small`"):
        install_whisper(get_snapshot("whisper-small"))


@pytest.mark.parametrize("hints", [(), ("Tadjourah",) * 50])
def test_a_model_that_never_stops_is_cut_off_and_reported(tiny_whisper_directory, hints):
    engine = WhisperEngine(tiny_whisper_directory)
    hypothesis = engine.generate_hypothesis(engine.encode_waveform(generate_bursts(1)), "fr", hints)

    assert hypothesis.is_truncated
    assert len(hypothesis.token_ids) <= 4 * (BASE_TOKEN_COUNT + TOKENS_PER_SECOND)


def test_words_are_timed_in_order_inside_their_segment(tiny_whisper_directory, tmp_path, monkeypatch):
    monkeypatch.setattr("asr.whisper.recognizer.score_window", score_by_level)
    path = write_wav(tmp_path / "tape.wav", generate_bursts(2))
    (segment,) = load_recognizer("ar", tiny_whisper_directory).transcribe_file(path)

    assert segment.language == "ar" and segment.text == " ".join(word.text for word in segment.words)
    assert segment.start <= segment.words[0].start and segment.words[-1].end <= segment.end
    assert all(first.start <= first.end <= second.start for first, second in pairwise(segment.words))


def test_noise_gives_no_words(tiny_whisper_directory, tmp_path):
    path = write_wav(tmp_path / "noise.wav", generate_bursts(4))

    assert list(load_recognizer("fr", tiny_whisper_directory).transcribe_file(path)) == []


def test_a_language_that_whisper_lacks_is_refused(tiny_whisper_directory):
    with pytest.raises(ModelError, match="language 'aa'"):
        load_recognizer("aa", tiny_whisper_directory)


@pytest.mark.parametrize("filename", ["model.bin", "tokenizer.json"])
def test_a_damaged_model_is_named(tiny_whisper_directory, tmp_path, filename):
    directory = shutil.copytree(tiny_whisper_directory, tmp_path / "damaged")
    (directory / filename).write_bytes((directory / filename).read_bytes()[:100])

    with pytest.raises(ModelError, match="damaged: cannot load"):
        load_recognizer("fr", directory)
