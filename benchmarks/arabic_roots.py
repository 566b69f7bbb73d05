"""Accuracy of Arabic root extraction on the root-extraction-validation-data texts.

Usage: python -m benchmarks.arabic_roots DATA_DIRECTORY [--file roots-1.csv]

The extractor was developed on roots-1.csv, so the default is roots-2.csv.
"""

import argparse
import csv
from pathlib import Path

from languages import get_language

NO_ROOT = "#"
HAMZA_FOLDING = str.maketrans("أإآؤئء", "اااااا")


def read_roots(path: Path) -> list[tuple[str, set[str]]]:
    """Return each word that has a root, with the roots that the annotators accept."""
    with path.open(encoding="utf-8", newline="") as stream:
        rows = [row for row in csv.DictReader(stream) if row["root"] != NO_ROOT]
    return [(row["word"], set(row["root"].translate(HAMZA_FOLDING).split("\\"))) for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--file", default="roots-2.csv")
    arguments = parser.parse_args()
    rows = read_roots(arguments.data_directory / "arabic" / arguments.file)
    arabic = get_language("ar")
    print(f"{arguments.file}: {len(rows)} words with a root (target 85%)")
    for label, prepare in (("as written", str), ("after normalization", arabic.normalize_word)):
        correct_count = sum(
            arabic.extract_roots(prepare(word))[0].translate(HAMZA_FOLDING) in expected_roots
            for word, expected_roots in rows
        )
        print(f"{label:20} {correct_count / len(rows):.1%}")


if __name__ == "__main__":
    main()
