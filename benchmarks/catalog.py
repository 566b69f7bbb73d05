"""Times catalog import and export as whole `raadi` processes, each format into an empty archive.

Usage: python -m benchmarks.catalog [ROW_COUNT [FORMAT...]], where a format is csv, xlsx or pbcore.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from ingest.formats.catalog.entries import CatalogEntry
from ingest.formats.catalog.writing import CATALOG_FORMATS
from ingest.metadata import Metadata, Person

VOCABULARY_PATH = Path(__file__).parents[1] / "languages" / "somali" / "spelling.tsv"


def generate_entries(row_count: int) -> list[CatalogEntry]:
    """Each row has 14 filled cells. Its title and description draw 24 words from a Zipf distribution."""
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
                description=" ".join(draw_words(20)),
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
    entries = generate_entries(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
    for name in sys.argv[2:] or CATALOG_FORMATS:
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
            time_command(f"{name} import again", home_directory, "ingest", "--catalog", path)
            time_command(f"{name} export", home_directory, "export", path.with_stem("export"))


if __name__ == "__main__":
    main()
