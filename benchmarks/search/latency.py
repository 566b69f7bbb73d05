"""The latency of GET /api/v1/search/ on a generated archive, optionally beside plain OpenSearch.

Usage: python -m benchmarks.search.latency ARCHIVE_DIRECTORY [--cold] [--peer]

A warm query's time is the shortest of three passes, which filters out the machine's other work.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import product
from pathlib import Path

import httpx
import numpy as np

from benchmarks.search.generate import read_manifest, use_archive
from benchmarks.search.peer import index_transcripts, search_transcripts
from tests.search.opensearch_server import find_free_port, run_opensearch

QUERIES_PER_KIND = 25
PASS_COUNT = 3

Query = tuple[str, dict[str, str]]  # The kind and the URL parameters.
Sender = Callable[[dict[str, str]], object]


def generate_queries(manifest: dict, seed: int) -> list[Query]:
    from ingest.models import Passage

    generator, vocabulary = random.Random(seed), manifest["vocabulary"]
    last_passage_id = Passage.objects.latest("pk").pk

    def choose_word(first_rank: int, end_rank: int) -> str:
        return generator.choice(vocabulary[first_rank:end_rank])

    def choose_phrase() -> str:
        passage = Passage.objects.filter(pk__gte=generator.randrange(last_passage_id)).earliest("pk")
        return " ".join(passage.text.split()[: generator.choice((2, 2, 3))])

    builders: dict[str, Callable[[], dict[str, str]]] = {
        "common word": lambda: {"q": choose_word(0, 100)},
        "medium word": lambda: {"q": choose_word(100, 5000)},
        "rare word": lambda: {"q": choose_word(5000, len(vocabulary))},
        "misrecognized word": lambda: {"q": generator.choice(manifest["plants"])["word"]},
        "two words": lambda: {"q": f"{choose_word(0, 2000)} {choose_word(2000, 50_000)}"},
        "phrase": lambda: {"q": f'"{choose_phrase()}"'},
        "prefix": lambda: {"q": choose_word(100, 5000)[:5] + "*"},
        "OR, exclusion": lambda: {
            "q": f"{choose_word(100, 5000)} OR {choose_word(100, 5000)} -{choose_word(100, 5000)}"
        },
        "filter, date sort": lambda: {
            "q": choose_word(100, 5000),
            "collection": f"Kayd {generator.randrange(40)}",
            "sort": "newest",
        },
    }
    queries = [(kind, build()) for kind, build in builders.items() for _ in range(QUERIES_PER_KIND)]
    generator.shuffle(queries)
    return queries


@contextmanager
def run_portal() -> Iterator[httpx.Client]:
    """Serve the archive without the worker of `raadi serve`, which has nothing to do here."""
    port = find_free_port()
    program = (
        "import uvicorn; from portal.asgi import application; "
        "from ingest.retrieval.searching import warm_up_search; "
        f"warm_up_search(); uvicorn.run(application, port={port}, log_level='warning', lifespan='off')"
    )
    process = subprocess.Popen([sys.executable, "-c", program])
    try:
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=120) as client:
            while process.poll() is None:
                try:
                    client.get("/api/v1/suggest/")
                    break
                except httpx.ConnectError:
                    time.sleep(0.2)
            yield client
    finally:
        process.terminate()
        process.wait()


def search_portal(client: httpx.Client, parameters: dict[str, str]) -> object:
    return client.get("/api/v1/search/", params=parameters).raise_for_status().json()


def evict_page_cache(directory: Path) -> None:
    for path in filter(Path.is_file, directory.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def time_queries(queries: list[Query], senders: dict[str, Sender], pass_count: int) -> dict[str, np.ndarray]:
    """Return each system's seconds per query. The systems take turns, so that both meet the same load."""
    durations = {name: np.full(len(queries), np.inf) for name in senders}
    for _, (name, send_query) in product(range(pass_count), senders.items()):
        for index, (_, parameters) in enumerate(queries):
            start_time = time.perf_counter()
            send_query(parameters)
            durations[name][index] = min(durations[name][index], time.perf_counter() - start_time)
    return durations


def print_percentiles(queries: list[Query], durations: dict[str, np.ndarray]) -> None:
    kinds = np.array([kind for kind, _ in queries])
    for name, values in durations.items():
        print(name)
        for kind in ("all", *sorted(set(kinds))):
            median, p95 = np.percentile(values if kind == "all" else values[kinds == kind], (50, 95)) * 1000
            print(f"  {kind:20} p50 {median:6.1f} ms   p95 {p95:6.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive_directory", type=Path)
    parser.add_argument("--cold", action="store_true", help="Evict the archive from the page cache first.")
    parser.add_argument("--peer", action="store_true", help="Time OpenSearch on the same transcripts.")
    parser.add_argument("--seed", type=int, default=100, help="Selects the queries.")
    arguments = parser.parse_args()
    use_archive(arguments.archive_directory)
    manifest = read_manifest(arguments.archive_directory)
    queries = generate_queries(manifest, arguments.seed)
    warm_up_queries = [query for seed in (1, 2, 3) for query in generate_queries(manifest, seed)]
    if arguments.cold:
        evict_page_cache(arguments.archive_directory)
    with ExitStack() as stack:
        senders = {"Raadi": partial(search_portal, stack.enter_context(run_portal()))}
        # Raadi caches no results, so the first pass warms only the page cache.
        print_percentiles(queries, time_queries(queries, {"Raadi, first pass": senders["Raadi"]}, 1))
        if arguments.peer:
            url = stack.enter_context(run_opensearch("2g"))
            client = stack.enter_context(httpx.Client(base_url=url, trust_env=False, timeout=300))
            index_transcripts(client)
            senders["OpenSearch"] = partial(search_transcripts, client)
            time_queries(warm_up_queries, {"OpenSearch": senders["OpenSearch"]}, 1)  # The JVM compiles.
        print_percentiles(queries, time_queries(queries, senders, PASS_COUNT))


if __name__ == "__main__":
    main()
