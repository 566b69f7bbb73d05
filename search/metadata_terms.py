"""Analyzes catalog values into terms. For a large catalog, a second process works ahead of the indexer."""

import atexit
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

from languages import Language, get_language
from languages.registry import get_spelling_path, set_spelling_directory
from search.analysis import PLACEHOLDER, analyze_text, detect_metadata_language
from search.schema import Level

MAX_NAME_LENGTH = 24  # Characters of a value that is cached as a likely name or subject.
MIN_PREFETCH_COUNT = 5000  # Fewer values take less time than starting a process.
CHUNK_SIZE = 500

Terms = tuple[str, ...]  # The space-separated terms of each level, or "" for a level that has none.

# The chunk, and the position in it, of each value that the second process has been given.
_prefetched: dict[tuple[str, Language], tuple[Future[list[Terms]], int]] = {}


def analyze_value(text: str, recording_language: Language) -> Terms:
    if entry := _prefetched.get((text, recording_language)):
        with suppress(BrokenExecutor, CancelledError):
            return entry[0].result()[entry[1]]
    # An ASCII value keeps the recording's language, and resolving one costs a system call.
    is_plain = text.isascii()
    language = recording_language if is_plain else detect_metadata_language(text, recording_language.code)
    return (_join_short_terms if len(text) <= MAX_NAME_LENGTH else _join_terms)(text, language)


def has_terms(terms: list[str]) -> bool:
    return terms.count(PLACEHOLDER) < len(terms)


@contextmanager
def prefetch_terms(values: Iterable[tuple[str, str]]) -> Iterator[None]:
    """`values` pair a text with its recording's language code, in the order in which they will be indexed."""
    distinct_values = list(dict.fromkeys(values))
    is_possible = (os.cpu_count() or 1) > 1 and not multiprocessing.current_process().daemon
    if len(distinct_values) < MIN_PREFETCH_COUNT or not is_possible:
        yield
        return
    languages = {code: get_language(code) for code in {code for _text, code in distinct_values}}
    spelling_path = get_spelling_path("und")
    context = multiprocessing.get_context("spawn")
    executor = ProcessPoolExecutor(1, context, _start_worker, (spelling_path and spelling_path.parent,))
    try:
        for start in range(0, len(distinct_values), CHUNK_SIZE):
            chunk = distinct_values[start : start + CHUNK_SIZE]
            future = executor.submit(_analyze_chunk, chunk)
            _prefetched.update(
                {(text, languages[code]): (future, index) for index, (text, code) in enumerate(chunk)}
            )
        yield
    finally:
        _prefetched.clear()
        executor.shutdown(wait=False, cancel_futures=True)


def _start_worker(spelling_directory: Path | None) -> None:
    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=exit_with_parent, daemon=True).start()
    gc.disable()  # The process only fills caches.
    atexit.register(os._exit, 0)  # Freeing them would delay the parent's exit.
    set_spelling_directory(spelling_directory)


def _analyze_chunk(values: list[tuple[str, str]]) -> list[Terms]:
    languages = {code: get_language(code) for code in {code for _text, code in values}}
    return [analyze_value(text, languages[code]) for text, code in values]


@lru_cache(8192)  # Subjects, people and places recur, and descriptions must not evict them.
def _join_short_terms(text: str, language: Language) -> Terms:
    return _join_terms(text, language)


@lru_cache(256)  # Rights statements recur.
def _join_terms(text: str, language: Language) -> Terms:
    terms = analyze_text(text, language).terms
    return tuple(" ".join(terms[level]) if has_terms(terms[level]) else "" for level in Level)
