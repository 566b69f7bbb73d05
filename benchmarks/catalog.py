"""Times catalog import and export as whole `raadi` processes, each format into an empty archive.

Usage: python -m benchmarks.catalog [--rows N] [--description-words N] [--import-only] [FORMAT...]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest.description.metadata import Metadata, Person
from ingest.formats.catalog.entries import CatalogEntry
from ingest.formats.catalog.writing import CATALOG_FORMATS

VOCABULARY_PATH = Path(__file__).parents[1] / "languages" / "somali" / "spelling.tsv"


def generate_entries(row_count: int, description_word_count: int) -> list[CatalogEntry]:
    """Each row has 14 filled cells. Its words follow a Zipf distribution over a Somali word list."""
    generator = random.Random(0)
    words = [
        line.split("\t")[0] for line in VOCABULARY_PATH.read_text("utf-8").splitlines() if line[0] != "#"
    ]
    generator.shuffle(words)

    def draw_words(count: int, vocabulary_size: int = len(words)) -> list[str]:
        return [words[int(vocabulary_size ** generator.random()) - 1] for _index in range(count)]

    return [
        CatalogEntry(
            Metadata(
                identifier=f"K7-{number:06}",
                title=" ".join(draw_words(4)),
                description=" ".join(draw_words(description_word_count)),
                collection=draw_words(1, 10)[0],
                series=tuple(draw_words(1, 100)),
                people=tuple(Person(" ".join(draw_words(2, 200)), role) for role in ("poet", "presenter")),
                genres=tuple(draw_words(1, 20)),
                subjects=tuple(draw_words(3, 2000)),
                places=tuple(draw_words(1, 200)),
                language="so",
                date="/".join(str(generator.randint(*bounds)) for bounds in ((1, 28), (1, 12), (1950, 2000))),
                source_carrier="Cassette",
                extra_fields={"Shelf": f"S{number // 50}"},
            )
        )
        for number in range(row_count)
    ]


def time_command(label: str, home_directory: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "portal", *map(str, arguments)]
    environment = os.environ | {"RAADI_HOME": str(home_directory)}
    start_time, start_times = time.perf_counter(), os.times()
    output = subprocess.run(
        command, env=environment, check=True, capture_output=True, encoding="utf-8"
    ).stdout
    cpu_time = sum(os.times()[2:4]) - sum(start_times[2:4])
    print(f"{label}: {time.perf_counter() - start_time:.1f} s, {cpu_time:.1f} s of CPU")
    return output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(CATALOG_FORMATS))
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--description-words", type=int, default=20)
    parser.add_argument("--import-only", action="store_true")
    arguments = parser.parse_args()
    entries = generate_entries(arguments.rows, arguments.description_words)
    for name in arguments.formats:
        with TemporaryDirectory() as directory:
            home_directory, path = (
                Path(directory, "home"),
                Path(directory, f"catalog{CATALOG_FORMATS[name].suffix}"),
            )
            path.write_bytes(CATALOG_FORMATS[name].write(entries))
            time_command(f"{name} import", home_directory, "ingest", "--catalog", path)
            query = f'"{entries[-1].metadata.identifier}"'
            if (
                json.loads(time_command(f"{name} search", home_directory, "search", query, "--json"))["count"]
                != 1
            ):
                raise SystemExit(f"the last row is not found by {query}")
            if arguments.import_only:
                continue
            time_command(f"{name} import again", home_directory, "ingest", "--catalog", path)
            time_command(f"{name} export", home_directory, "export", path.with_stem("export"))


if __name__ == "__main__":
    main()
