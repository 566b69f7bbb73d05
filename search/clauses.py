"""Engine-neutral index queries, which each backend compiles to its own query language."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Term:
    """Scored by BM25 times `boost`."""

    field: str
    text: str
    boost: float = 1.0


@dataclass(frozen=True, slots=True)
class TermSet:
    field: str
    values: tuple[str, ...] | tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Phrase:
    field: str
    terms: tuple[str, ...]
    slop: int = 0


@dataclass(frozen=True, slots=True)
class Prefix:
    field: str
    text: str


@dataclass(frozen=True, slots=True)
class Fuzzy:
    """The terms within `distance` insertions, deletions and substitutions of `text`."""

    field: str
    text: str
    distance: int


@dataclass(frozen=True, slots=True)
class Range:
    """Both bounds are inclusive."""

    field: str
    minimum: int
    maximum: int


@dataclass(frozen=True, slots=True)
class Constant:
    clause: "Clause"
    score: float


@dataclass(frozen=True, slots=True)
class Best:
    """Matches any of `clauses`, with the highest of their scores. Matches nothing when empty."""

    clauses: tuple["Clause", ...]


@dataclass(frozen=True, slots=True)
class Sum:
    """Matches any of `clauses`, with the sum of their scores. Matches nothing when empty."""

    clauses: tuple["Clause", ...]


@dataclass(frozen=True, slots=True)
class All:
    """Matches every `required` and `filters` clause and no `excluded` one; everything when all are empty.

    The score is the sum over the matching `required` and `optional` clauses.
    """

    required: tuple["Clause", ...] = ()
    filters: tuple["Clause", ...] = ()
    optional: tuple["Clause", ...] = ()
    excluded: tuple["Clause", ...] = ()


Clause = Term | TermSet | Phrase | Prefix | Fuzzy | Range | Constant | Best | Sum | All
