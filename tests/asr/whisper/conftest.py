import pytest

from tests.asr.whisper.tiny_whisper import write_tiny_checkpoint


@pytest.fixture(scope="session")
def checkpoint_paths(tmp_path_factory):
    return write_tiny_checkpoint(tmp_path_factory.mktemp("checkpoint"))


@pytest.fixture(scope="session")
def tiny_whisper_directory(checkpoint_paths, tmp_path_factory):
    from asr.whisper.conversion import convert_whisper

    directory = tmp_path_factory.mktemp("whisper")
    convert_whisper(checkpoint_paths, directory)
    return directory
