"""The form that every annotated corpus is read into."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from languages.arabic.segmentation.units import Label


class GoldWord(NamedTuple):
    """A space-separated word without punctuation. `tags` has the tags that each morpheme may have."""

    morphemes: tuple[str, ...]
    tags: tuple[tuple[str, ...], ...] = ()
    label: Label = Label.INSIDE
    is_disfluent: bool = False
    # The stem's tag in the corpus's own tag set, if that is not Universal Dependencies.
    coarse_tag: str = ""
    lemmas: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return "".join(self.morphemes)


class GoldTurn(NamedTuple):
    """A turn of a dialogue, or a sentence of a treebank."""

    words: list[GoldWord]
    speaker: str | None = None


Document = list[GoldTurn]


def label_clauses(clause_ids: Sequence[Hashable]) -> list[Label]:
    """Return the label of each word of a sentence, given the clause that each belongs to.

    A clause between two parts of another is embedded. Deeper nesting is flattened to one level.
    """
    last_indexes = {clause_id: index for index, clause_id in enumerate(clause_ids)}
    labels = []
    host_id, host_end = None, -1
    for index, clause_id in enumerate(clause_ids):
        is_first = index == 0 or clause_id != clause_ids[index - 1]
        if index > host_end:
            host_id, host_end = clause_id, last_indexes[clause_id]
            labels.append(Label.BEGIN)
        elif clause_id == host_id:
            labels.append(Label.RESUME if is_first else Label.INSIDE)
        else:
            labels.append(Label.BEGIN_EMBEDDED if is_first else Label.INSIDE_EMBEDDED)
    return labels
