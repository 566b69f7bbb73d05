"""Indexes a generated archive, and reports the speed and the size.

Usage: python -m benchmarks.search.indexing ARCHIVE_DIRECTORY
"""

import argparse
import time
from pathlib import Path

from benchmarks.search.generate import read_manifest, use_archive


def measure_indexing(directory: Path) -> None:
    use_archive(directory)
    from ingest.retrieval.indexing import rebuild_index

    hours = read_manifest(directory)["hours"]
    # Processor time sums all threads, so it is the time on one core whatever else is running.
    start_time = time.process_time()
    rebuild_index()
    seconds = time.process_time() - start_time
    index_size = sum(path.stat().st_size for path in (directory / "index").rglob("*"))
    database_size = (directory / "archive.sqlite3").stat().st_size
    print(f"{hours} hours: index {index_size / 1e9:.2f} GB, database {database_size / 1e9:.2f} GB")
    print(f"indexing: {seconds:.1f} s of processor time, {hours / seconds:.1f} hours per second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive_directory", type=Path)
    measure_indexing(parser.parse_args().archive_directory)


if __name__ == "__main__":
    main()
