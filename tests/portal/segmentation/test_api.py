import pytest

from portal.rate_limiting import RateLimit
from portal.segmentation import throttling

pytestmark = pytest.mark.usefixtures("archive")


def post_json(client, body):
    return client.post("/api/v1/segment/", body, content_type="application/json")


def test_response_is_the_commands_json(client):
    output = post_json(client, {"text": "أريد السفر إلى سوسة\nوماذا أيضا\nوإلى قربص"}).json()
    assert [unit["unit_type"] for unit in output["units"]] == ["dispersed", "simple"]


def test_form_data_selects_a_method_and_conllu(client):
    assert client.post("/api/v1/segment/", {"text": "نعم", "method": "cfg"}).json()["method"] == "cfg"
    response = post_json(client, {"text": "نعم", "format": "conllu"})
    assert response.content.decode().startswith("# sent_id = 1\n# text = نعم\n")


@pytest.mark.parametrize(
    "body",
    [{}, [], {"text": None}, {"text": ["a"]}, {"text": "a", "method": "hmm"}, "{", '{"text": "\\ud800"}'],
)
def test_malformed_request_is_a_client_error(client, body):
    assert post_json(client, body).status_code == 400


@pytest.mark.parametrize("word_count", [10_001, 300_000])
def test_text_over_the_limit_is_refused(client, word_count):
    response = post_json(client, {"text": "نعم " * word_count})
    assert response.status_code == 413
    assert "10,000 words" in response.content.decode()


def test_only_long_texts_are_rate_limited(client, monkeypatch):
    monkeypatch.setattr(throttling, "LARGE_TEXT_LIMIT", RateLimit("segmentation", max_count=1, period=60))
    responses = [post_json(client, {"text": "نعم " * count}) for count in (600, 600, 1)]
    assert [response.status_code for response in responses] == [200, 429, 200]
    assert int(responses[1]["Retry-After"]) > 0
