"""Reads samples.toml, which describes the demo's recordings. Imports no Django."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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
    collection: str
    identifier: str
    genres: list[str]
    people: list[list[str]]  # Pairs of a name and a role.
    other_titles: dict[str, str]
    series: list[str] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    chapters: list[tuple[int, str]] = field(default_factory=list)
    translation: list[str] = field(default_factory=list)

    @property
    def audio_path(self) -> Path:
        return SAMPLE_DIRECTORY / f"{self.name}.opus"

    @property
    def transcript_path(self) -> Path:
        return SAMPLE_DIRECTORY / f"{self.name}.json"


@dataclass(frozen=True, slots=True)
class Manifest:
    example_queries: list[str]
    collections: dict[str, str]  # Descriptions by name.
    samples: list[Sample]
    records: list[dict[str, Any]]  # Fields of ingest.description.metadata.Metadata.


def read_manifest() -> Manifest:
    values = tomllib.loads(MANIFEST_PATH.read_text(encoding="utf-8"))
    return Manifest(**values | {"samples": [Sample(**sample) for sample in values["samples"]]})
