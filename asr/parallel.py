"""An ordered, lazy map over all processor cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

from asr.errors import SpeechError

Item = TypeVar("Item")
Result = TypeVar("Result")


def get_thread_count() -> int:
    """Return RAADI_THREADS, or the number of cores that this process may use."""
    if value := os.environ.get("RAADI_THREADS"):
        if not value.isdecimal() or int(value) < 1:
            raise SpeechError(f"RAADI_THREADS must be a positive integer, not {value!r}")
        return int(value)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Yield `function(item)` in order. Unlike Executor.map, read only a few items ahead."""
    thread_count = get_thread_count()
    futures: deque[Future[Result]] = deque()
    executor = ThreadPoolExecutor(thread_count)
    try:
        # BLAS threads would spin on the cores that the workers occupy.
        with threadpool_limits(1, "blas"):
            for item in items:
                futures.append(executor.submit(function, item))
                if len(futures) > 2 * thread_count:
                    yield futures.popleft().result()
            while futures:
                yield futures.popleft().result()
    finally:
        executor.shutdown(cancel_futures=True)
