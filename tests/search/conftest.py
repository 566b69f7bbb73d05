"""Runs each test that uses `backend` on tantivy and, under the `service` marker, on OpenSearch."""

import uuid

import pytest

from ingest.retrieval.backend import get_backend
from search import engine
from tests.search.opensearch_server import run_opensearch


@pytest.fixture(scope="session")
def opensearch_url():
    with run_opensearch() as url:
        yield url


@pytest.fixture
def cluster(archive, settings, opensearch_url):
    settings.SEARCH_URL = opensearch_url
    settings.SEARCH_INDEX_PREFIX = f"test-{uuid.uuid4().hex[:8]}"
    return get_backend()


@pytest.fixture(params=["embedded", pytest.param("cluster", marks=pytest.mark.service)])
def backend(request, archive):
    return request.getfixturevalue("cluster") if request.param == "cluster" else get_backend()


@pytest.fixture(params=["verified", "backend order"])
def ranking_mode(request, monkeypatch):
    if request.param == "backend order":
        monkeypatch.setattr(engine, "MAX_VERIFIED_COUNT", 0)
        monkeypatch.setattr(engine, "MAX_VERIFIED_COUNT_IN_SMALL_ARCHIVE", 0)
