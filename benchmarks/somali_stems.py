"""Pairwise precision and recall of the Somali stemmer against SomaliLemmatizer's lemmas.

Usage: python -m benchmarks.somali_stems DATA_DIRECTORY [--half development|test|all]
"""

import argparse
import csv
import zlib
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from languages import get_language

# The checksum remainders of the lemmas in each half. The stemmer was written looking at the first only.
HALVES = {"development": (0,), "test": (1,), "all": (0, 1)}


def read_lemma_forms(path: Path, half: str) -> list[tuple[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        rows = [(row["lemma"], row["form"]) for row in csv.DictReader(stream, delimiter="\t")]
    return [row for row in rows if zlib.crc32(row[0].encode()) % 2 in HALVES[half]]


def collect_pairs(keyed_forms: Iterable[tuple[str, str]]) -> set[tuple[str, str]]:
    """Return the pairs of distinct forms that share a key."""
    forms_by_key = defaultdict(set)
    for key, form in keyed_forms:
        forms_by_key[key].add(form)
    return {pair for forms in forms_by_key.values() for pair in combinations(sorted(forms), 2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--half", choices=HALVES, default="test")
    arguments = parser.parse_args()
    rows = read_lemma_forms(arguments.data_directory / "somali" / "lemmas.tsv", arguments.half)
    somali = get_language("so")
    expected_pairs = collect_pairs(rows)
    # As `raadi text stems` does it: a form may normalize to several words.
    stem_pairs = collect_pairs(
        (" ".join(somali.stem_word(token.text) for token in somali.normalize_text(form)), form)
        for _, form in rows
    )
    correct_count = len(expected_pairs & stem_pairs)
    print(f"{arguments.half} half: {len(rows):,} forms, {len(expected_pairs):,} pairs that share a lemma")
    print(f"precision {correct_count / len(stem_pairs):.3f} (target 0.85)")
    print(f"recall    {correct_count / len(expected_pairs):.3f} (target 0.55)")


if __name__ == "__main__":
    main()
