import pytest

from ingest.administration import usage
from ingest.models import QueryStatistic
from tests.ingest.factories import create_recording


@pytest.fixture(autouse=True)
def empty_buffer(db, monkeypatch):
    monkeypatch.setattr(usage, "_buffer", usage._UsageBuffer())


def list_queries_without_results():
    return list(usage.get_queries_without_results().values_list("text", "search_count"))


def test_counting_runs_no_query_and_flushes_add_up(django_assert_num_queries):
    recording = create_recording()
    for _ in range(2):
        with django_assert_num_queries(0):
            for text in ("Geel  badan", " geel badan", "roob", " ", "x" * 201, "a\0"):
                usage.record_query(text, 0)
            usage.record_play(recording)
        usage.flush_usage()

    assert list_queries_without_results() == [("geel badan", 4), ("roob", 2)]
    assert recording.play_statistic.play_count == 2


def test_query_leaves_the_list_once_it_finds_something():
    for result_count in (0, 3):
        usage.record_query("geel", result_count)
        usage.flush_usage()
    assert list_queries_without_results() == []


def test_rarest_queries_are_dropped_past_the_limits(monkeypatch):
    monkeypatch.setattr(usage, "MAX_BUFFERED_QUERIES", 3)
    monkeypatch.setattr(usage, "MAX_STORED_QUERIES", 2)
    for text in ["a", "b", "c", "d", "d", "d", "a", "c"]:
        usage.record_query(text, 1)
    usage.flush_usage()
    assert set(QueryStatistic.objects.values_list("text", flat=True)) == {"a", "c"}
