"""The immutable values that segmentation returns."""

from enum import StrEnum
from typing import NamedTuple


class Disfluency(StrEnum):
    HESITATION = "hesitation"
    REPETITION = "repetition"
    FALSE_START = "false_start"
    SELF_CORRECTION = "self_correction"


class UnitType(StrEnum):
    SIMPLE = "simple"
    EMBEDDED = "embedded"
    DISPERSED = "dispersed"


class Morpheme(NamedTuple):
    """A syntactic word of Universal Dependencies. `role` is proclitic, stem, enclitic or punctuation."""

    text: str
    upos: str
    role: str


class Word(NamedTuple):
    """A space-separated word at character `offset` of the input. Its morphemes concatenate to `text`."""

    text: str
    offset: int
    morphemes: tuple[Morpheme, ...]
    canonical: str
    disfluency: Disfluency | None


class Number(NamedTuple):
    """A number spelled in a half-open range of a turn's words."""

    start_index: int
    end_index: int
    value: int


class Turn(NamedTuple):
    """One input line. Its first `label_length` words are the speaker label, which belongs to no unit."""

    words: list[Word]
    speaker: str | None
    label_length: int
    numbers: list[Number]


class Span(NamedTuple):
    """A half-open range of a turn's words."""

    turn_index: int
    start_index: int
    end_index: int


class Unit(NamedTuple):
    """A minimal discursive unit. An embedded unit lies between two spans of unit `host_index`."""

    unit_type: UnitType
    spans: tuple[Span, ...]
    host_index: int | None = None


class Dialogue(NamedTuple):
    turns: list[Turn]
    units: list[Unit]
    method: str
