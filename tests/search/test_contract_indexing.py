"""The outbox and rebuilds, on every backend."""

import pytest

from ingest.access import VISITOR
from ingest.models import OutboxEntry
from ingest.retrieval import indexing
from ingest.retrieval.indexing import drain_outbox, index_withheld_recordings, rebuild_index
from ingest.retrieval.searching import search_archive
from ingest.transcripts.passages import replace_passages
from search import schema
from search.clauses import All
from search.errors import MissingIndexError
from search.request import SearchRequest
from tests.ingest.factories import build_segment, create_recording
from tests.search.factories import find_titles


def test_drain_replaces_and_deletes_documents(backend):
    kept, deleted = create_recording("roob", "geel"), create_recording("roob")
    assert drain_outbox() == 2
    assert drain_outbox() == 0
    replace_passages(kept, [build_segment("dabayl")])
    deleted.delete()
    assert drain_outbox() == 2
    assert not OutboxEntry.objects.exists()
    assert backend.search_recordings(All(), 10) == (1, [kept.pk])
    assert backend.search_passages(All(), 10) == [kept.passages.get().pk]


def test_long_drain_commits_in_batches(backend, monkeypatch):
    drain_outbox()
    monkeypatch.setattr(indexing, "BATCH_SIZE", 2)
    monkeypatch.setattr(indexing, "COMMIT_INTERVAL", 0.0)
    for _ in range(3):
        create_recording("roob")
    assert drain_outbox() == 3
    assert backend.search_recordings(All(), 10).total_count == 3


def test_scheduled_task_indexes_replaced_text_and_leaves_other_changes(backend):
    corrected = create_recording("roob")
    drain_outbox()
    replace_passages(corrected, [build_segment("dabayl")])
    create_recording("dabayl")
    index_withheld_recordings()
    results = search_archive(SearchRequest("dabayl"), VISITOR).results
    assert [result.recording.id for result in results] == [corrected.pk]


def test_missing_index_is_an_error_unless_the_archive_is_empty(backend):
    assert search_archive(SearchRequest("roob"), VISITOR).count == 0
    create_recording("roob")
    with pytest.raises(MissingIndexError):
        search_archive(SearchRequest("roob"), VISITOR)


def test_rebuild_has_no_downtime_and_loses_no_write(backend):
    renamed, deleted = create_recording("roob", title="old"), create_recording("roob", title="deleted")
    drain_outbox()

    def change_archive(indexed_count, total_count):
        if indexed_count == total_count:
            renamed.title = "new"
            renamed.save()
            deleted.delete()
            create_recording("roob", title="drained")
            assert sorted(find_titles("roob")) == ["drained", "new"]
            create_recording("roob", title="pending")

    assert rebuild_index(change_archive) == 2
    assert not OutboxEntry.objects.exists()
    assert backend.search_recordings(All(), 10).total_count == 3
    assert sorted(find_titles("roob")) == ["drained", "new", "pending"]
    assert find_titles("title:new") == ["new"]


def test_failed_rebuild_keeps_the_active_index(backend):
    create_recording("roob")
    drain_outbox()

    def interrupt(indexed_count, total_count):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rebuild_index(interrupt)
    assert find_titles("roob") == ["Warka"]
    assert rebuild_index() == 1


def test_changed_analyzer_version_triggers_a_rebuild(backend, monkeypatch):
    create_recording("roob")
    drain_outbox()
    monkeypatch.setattr(schema, "get_analysis_version", lambda: "changed")
    assert not indexing.is_index_current()
    assert drain_outbox() == 1
    assert backend.read_version().endswith("changed")


def test_term_counts_are_those_of_the_index(backend):
    create_recording("roob badan", "roob")
    drain_outbox()
    assert backend.count_terms("sounds", ["rob", "badan", "robadan", "gel"]) == [2, 1, 1, 0]
    assert backend.count_terms("ngrams", ["obada", "robad", "xyxyx"]) == [1, 1, 0]
