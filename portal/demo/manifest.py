"""Reads samples.toml, which describes the demo's recordings. Imports no Django."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

MANIFEST_PATH = Path(__file__).with_name("samples.toml")
SAMPLE_DIRECTORY = Path(__file__).with_name("samples")


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    title: str
    description: str
    language: str
    date: str
    subjects: list[str]
    has_transcript: bool
    lines: list[list[str]]  # Pairs of a speaker and a sentence.

    @property
    def audio_path(self) -> Path:
        return SAMPLE_DIRECTORY / f"{self.name}.opus"

    @property
    def transcript_path(self) -> Path:
        return SAMPLE_DIRECTORY / f"{self.name}.json"


@dataclass(frozen=True, slots=True)
class Manifest:
    example_queries: list[str]
    samples: list[Sample]


def read_manifest() -> Manifest:
    values = tomllib.loads(MANIFEST_PATH.read_text(encoding="utf-8"))
    return Manifest(values["example_queries"], [Sample(**sample) for sample in values["samples"]])
