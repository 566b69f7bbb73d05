import datetime

import pytest
from django.http import QueryDict

from ingest.models import Access
from ingest.retrieval.indexing import drain_outbox
from portal.api.parameters import parse_search_request
from search.request import Filters, SearchRequest, SortOrder
from tests.ingest.factories import create_recording


def test_response_has_the_documented_shape(archive, client):
    recording = create_recording("subax", "roob badan", date="1977")
    create_recording("roob", access=Access.PRIVATE)
    drain_outbox()
    body = client.get("/api/v1/search/", {"q": "roob"}).json()
    assert body["count"] == 1
    assert body["facets"]["year"] == [{"value": "1977", "count": 1}]
    (result,) = body["results"]
    assert (result["recording"]["id"], result["recording"]["title"]) == (recording.public_id, "Warka")
    assert result["hits"] == [
        {
            "start": 10.0,
            "end": 10.5,
            "text": "roob",
            "match_type": "exact",
            "confidence": 1.0,
            "url": f"/recordings/{recording.public_id}/?t=10.00",
            "before": "",
            "after": " badan",
            "speaker": None,
            "tier": "speech",
            "query_key": "roob",
        }
    ]
    assert client.get("/api/v1/suggest/", {"q": "ro"}).json() == {"suggestions": ["roob"]}


def test_parameters_become_a_request():
    query = "q=roob&page=3&limit=5&sort=oldest&operator=or&min_confidence=0.5&speaker=A&speaker=B&subject="
    assert parse_search_request(QueryDict(f"{query}&date_from=1977&date_to=1980-02")) == SearchRequest(
        "roob",
        Filters(speaker=("A", "B"), date_from=datetime.date(1977, 1, 1), date_to=datetime.date(1980, 2, 29)),
        SortOrder.OLDEST,
        offset=10,
        limit=5,
        min_confidence=0.5,
        require_all_terms=False,
    )
    assert parse_search_request(QueryDict("page=&sort=&min_confidence=&date_to=")) == SearchRequest("")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("page", "0"),
        ("page", "99999"),
        ("limit", "101"),
        ("sort", "title"),
        ("min_confidence", "nan"),
        ("date_from", "1977-13"),
        ("date_to", "0000"),
        ("speaker", "\0"),
    ],
)
def test_invalid_parameter_is_named(client, name, value):
    response = client.get("/api/v1/search/", {"q": "roob", name: value})
    assert response.status_code == 400
    assert response.json()["detail"].startswith(f"Invalid {name}: ")


@pytest.mark.parametrize("endpoint", ["search", "suggest"])
def test_overlong_query_is_refused(archive, client, endpoint):
    response = client.get(f"/api/v1/{endpoint}/", {"q": "a" * 1001})
    assert (response.status_code, response.json()["detail"][-19:]) == (400, "the limit is 1,000.")


def test_corrupt_index_answers_503_without_paths(archive, client):
    create_recording("roob")
    drain_outbox()
    for path in archive.glob("index/*/*/meta.json"):
        path.write_text("{", "utf-8")
    response = client.get("/api/v1/search/", {"q": "roob"})
    assert (response.status_code, response["Retry-After"]) == (503, "30")
    assert "raadi reindex" in response.json()["detail"]
    assert str(archive) not in response.json()["detail"]


def test_librarian_searches_private_recordings(archive, client, librarian_client):
    create_recording("qarsoodi", access=Access.PRIVATE)
    drain_outbox()
    for user_client, expected in [(client, []), (librarian_client, ["qarsoodi"])]:
        assert user_client.get("/api/v1/search/", {"q": "qarsoodi"}).json()["count"] == len(expected)
        assert user_client.get("/api/v1/suggest/", {"q": "qar"}).json()["suggestions"] == expected
