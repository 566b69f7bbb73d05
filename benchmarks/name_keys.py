"""How many cross-script name groups share one key, and how many unrelated names do.

Usage: python -m benchmarks.name_keys

name_groups.tsv is model-labelled. Its names are absent from the gazetteer, so it measures the sound rules.
"""

import csv
from itertools import combinations
from pathlib import Path

from languages.names import compute_name_key


def main() -> None:
    with Path(__file__).with_name("name_groups.tsv").open(encoding="utf-8", newline="") as stream:
        groups = list(csv.DictReader(stream, delimiter="\t"))
    print(f"{len(groups)} groups (targets: 90% joined, under 1% of unrelated pairs share a key)")
    for has_language_codes in (True, False):
        key_groups = [
            [compute_name_key(name, code if has_language_codes else None) for code, name in group.items()]
            for group in groups
        ]
        unjoined_names = [
            group["so"] for group, keys in zip(groups, key_groups, strict=True) if len(set(keys)) > 1
        ]
        collisions = [
            first == second
            for first_keys, second_keys in combinations(key_groups, 2)
            for first in first_keys
            for second in second_keys
        ]
        print(
            f"{'with' if has_language_codes else 'without'} language codes: "
            f"{1 - len(unjoined_names) / len(groups):.0%} joined, "
            f"{sum(collisions) / len(collisions):.3%} of {len(collisions):,} unrelated pairs share a key; "
            f"not joined: {', '.join(unjoined_names)}"
        )


if __name__ == "__main__":
    main()
