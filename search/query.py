"""The query tree: what the user asked for, before any language analysis."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from languages import get_language


class Scope(StrEnum):
    """A searchable part of a recording. SPEECH has every tier. METADATA includes the three after it."""

    SPEECH = "speech"
    METADATA = "metadata"
    TITLE = "title"
    SPEAKER = "speaker"
    COLLECTION = "collection"


@dataclass(frozen=True, slots=True)
class Leaf:
    """A word, a prefix or a phrase. With no `scope` it is searched in the speech and in the metadata."""

    text: str
    scope: Scope | None = None
    slop: int = 0
    is_prefix: bool = False
    is_quoted: bool = False

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return (self.scope,) if self.scope else (Scope.SPEECH, Scope.METADATA)


@dataclass(frozen=True, slots=True)
class And:
    children: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    children: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Not:
    child: Leaf


Node = Leaf | And | Or | Not


def split_words(text: str) -> list[str]:
    """Return the lower-cased words of `text` under the rules that all languages share."""
    return [token.text for token in get_language("und").tokenize_text(text)]


def compute_query_key(text: str) -> str:
    """Return the form of a word or phrase under which its variants and its judgments are stored."""
    return " ".join(split_words(text))


def iterate_leaves(node: Node, *, include_excluded: bool = False) -> Iterator[Leaf]:
    match node:
        case Leaf():
            yield node
        case Not(leaf):
            if include_excluded:
                yield leaf
        case And(children) | Or(children):
            for child in children:
                yield from iterate_leaves(child, include_excluded=include_excluded)
