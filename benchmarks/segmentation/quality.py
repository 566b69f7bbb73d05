"""Measure Arabic segmentation on data that the shipped model was not trained on.

Usage: python -m benchmarks.segmentation.quality DATA/arabic [MODEL_DIRECTORY]
"""

import random
import sys
from pathlib import Path

from benchmarks.segmentation import corpora
from languages.arabic.segmentation.dialogue import UnitType
from languages.arabic.segmentation.model_files import load_segmenter
from languages.arabic.segmentation.options import DEFAULT_METHOD, METHODS
from languages.arabic.segmentation.segmenter import Segmenter
from languages.arabic.segmentation.training.annotations import Document
from languages.arabic.segmentation.training.dialogue_corpus import read_dialogues
from languages.arabic.segmentation.training.scoring import (
    Tally,
    build_gold_units,
    format_document,
    list_gold_boundaries,
)
from languages.arabic.segmentation.training.treebanks import read_treebank, select_split

BASELINE = "before every و"


def score_documents(segmenter: Segmenter, documents: list[Document]) -> dict[str, Tally]:
    tallies = {name: Tally() for name in (*METHODS, BASELINE)}
    for document in documents:
        for dialogue in segmenter.compare_methods(format_document(document), METHODS):
            tallies[dialogue.method].add_dialogue(document, dialogue)
        waw_positions = [
            (turn_index, index)
            for turn_index, turn in enumerate(document)
            for index, word in enumerate(turn.words)
            if index and word.text.startswith("و")
        ]
        tallies[BASELINE].add_items("boundaries", list_gold_boundaries(document), waw_positions)
    return tallies


def print_row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells), "|")


def print_boundary_table(results: dict[str, dict[str, Tally]]) -> None:
    print_row("Boundary F1", "boundaries", *METHODS, BASELINE, "crf precision", "crf recall")
    for name, tallies in results.items():
        precision, recall, _, count = tallies[DEFAULT_METHOD].get_agreement("boundaries")
        scores = (tally.get_agreement("boundaries").f1 for tally in tallies.values())
        print_row(name, count, *scores, precision, recall)


def print_table_8(tallies: dict[str, Tally]) -> None:
    """Print the share found of each kind of item, and in parentheses the precision of the units."""
    print_row("Table 8", "dispersed", "links", "embedded", "agglutinated", "agglutinated with boundary")
    for method in METHODS:
        units = map(tallies[method].get_agreement, ("dispersed", "links", "embedded"))
        words = map(tallies[method].get_agreement, ("agglutinated", "agglutinated with boundary"))
        unit_cells = (f"{result.recall:.3f} ({result.precision:.3f})" for result in units)
        print_row(method, *unit_cells, *(result.recall for result in words))


def print_corpus_statistics(name: str, dialogues: list[Document]) -> None:
    words = [word for dialogue in dialogues for turn in dialogue for word in turn.words]
    unit_types = [unit.unit_type for dialogue in dialogues for unit in build_gold_units(dialogue)]
    shares = (f"{unit_types.count(unit_type) / len(unit_types):.0%} {unit_type}" for unit_type in UnitType)
    agglutinated_share = sum(len(word.morphemes) > 1 for word in words) / len(words)
    sizes = f"{len(dialogues)} dialogues", f"{len(words)} words", f"{len(unit_types)} units"
    print_row(name, *sizes, *shares, f"{agglutinated_share:.0%} agglutinated")


def main(directory: Path, *model_directory: Path) -> None:
    segmenter = load_segmenter(*model_directory)
    pud = select_split(read_treebank(directory / "pud.conllu"), "test")
    dialogues = read_dialogues("test")
    generator = random.Random(0)
    test_sets = {
        "PUD": pud,
        "PUD, documents joined": list(map(corpora.join_sentences, pud)),
        "PADT": select_split(corpora.read_padt(directory / "padt-dev.conllu"), "test"),
        "Dialogues": dialogues,
        "Debates": select_split(corpora.read_debates(directory / "debates"), "test")[:8],
        "Railway": corpora.read_railway_dialogues(directory / "railway-dialogues.xml")[:500],
    }
    for name, documents in (("PUD", pud), ("Dialogues", dialogues)):
        for error_rate in (0.1, 0.3):
            test_sets[f"{name}, {error_rate:.0%} word errors"] = [
                corpora.add_recognition_errors(document, error_rate, generator) for document in documents
            ]
    results = {name: score_documents(segmenter, documents) for name, documents in test_sets.items()}
    for name in ("PUD", "PADT"):
        morphemes, tags = map(results[name][DEFAULT_METHOD].get_agreement, ("morphemes", "tags"))
        print_row(
            name, f"{morphemes.expected_count} morphemes", "F1", morphemes.f1, "UPOS accuracy", tags.recall
        )
    print_boundary_table(results)
    print_table_8(results["Dialogues"])
    print_row(
        "Disfluent words: precision, recall, F1, count",
        *results["Dialogues"][DEFAULT_METHOD].get_agreement("disfluencies"),
    )
    print_corpus_statistics("train", read_dialogues("train"))
    print_corpus_statistics("test", dialogues)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
