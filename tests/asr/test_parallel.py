import itertools
import threading

import pytest

from asr.errors import SpeechError
from asr.parallel import get_thread_count, map_in_threads


def test_items_run_concurrently_and_come_back_in_order(monkeypatch):
    monkeypatch.setenv("RAADI_THREADS", "3")
    barrier = threading.Barrier(3, timeout=10)

    def square_number(number):
        barrier.wait()
        return number * number

    assert list(map_in_threads(square_number, range(6))) == [0, 1, 4, 9, 16, 25]


def test_only_a_few_items_are_read_ahead(monkeypatch):
    monkeypatch.setenv("RAADI_THREADS", "2")
    numbers = itertools.count()

    assert next(map_in_threads(str, numbers)) == "0"
    assert next(numbers) <= 5


def test_an_invalid_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("RAADI_THREADS", "0")

    with pytest.raises(SpeechError, match="RAADI_THREADS must be a positive integer, not '0'"):
        get_thread_count()
