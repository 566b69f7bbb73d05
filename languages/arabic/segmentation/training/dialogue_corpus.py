"""Read the hotel and tourism dialogues. `corpus/README.md` describes their markup."""

from collections import defaultdict
from pathlib import Path

from languages.arabic.segmentation.clitics import build_analysis
from languages.arabic.segmentation.tokenization import compute_key
from languages.arabic.segmentation.training.annotations import Document, GoldTurn, GoldWord
from languages.arabic.segmentation.units import Label
from languages.tables import read_word_rows

CORPUS_DIRECTORY = Path(__file__).parents[1] / "corpus"
_PROCLITIC_TAGS = {"و": ("CCONJ", "PART"), "ف": ("PART",), "س": ("PART",), "ا": ("PART",)}


def read_dialogues(split: str) -> list[Document]:
    """Return the dialogues of `split`: "train", "test" or "supplement". Tags are complete only in "train"."""
    stem_tags: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for tag, *stems in read_word_rows(str(CORPUS_DIRECTORY / "tags.txt"), "tags.txt"):
        for stem in stems:
            stem_tags[stem] += (tag,)
    blocks = (CORPUS_DIRECTORY / f"{split}.txt").read_text(encoding="utf-8").strip().split("\n\n")
    return [[parse_turn(line, stem_tags) for line in block.splitlines()[1:]] for block in blocks]


def parse_turn(line: str, stem_tags: dict[str, tuple[str, ...]]) -> GoldTurn:
    speaker, _, markup = line.partition(": ")
    words = []
    label = Label.BEGIN
    is_disfluent = False
    for item in markup.split():
        if item == "|":
            label = Label.BEGIN
            continue
        label = {"^": Label.CONTINUE, "[": Label.BEGIN_EMBEDDED}.get(item[0], label)
        is_disfluent |= "{" in item
        morphemes = tuple(item.strip("^[]{}").split("+"))
        words.append(GoldWord(morphemes, _list_tags(morphemes, stem_tags), label, is_disfluent))
        is_disfluent &= "}" not in item
        is_embedded = label in (Label.BEGIN_EMBEDDED, Label.INSIDE_EMBEDDED)
        label = Label.RESUME if "]" in item else Label.INSIDE_EMBEDDED if is_embedded else Label.INSIDE
    return GoldTurn(words, speaker)


def _list_tags(
    morphemes: tuple[str, ...], stem_tags: dict[str, tuple[str, ...]]
) -> tuple[tuple[str, ...], ...]:
    proclitics, _, enclitics = build_analysis(list(map(compute_key, morphemes)))
    return (
        *(_PROCLITIC_TAGS.get(key, ("ADP",)) for key in proclitics),
        stem_tags.get(morphemes[len(proclitics)], ()),
        *(("ADP",) if key == "ل" else ("PRON",) for key in enclitics),
    )
