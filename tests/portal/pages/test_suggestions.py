import pytest

from ingest.models import Suggestion
from ingest.transcripts.passages import load_transcript
from portal.rate_limiting import RateLimit
from tests.ingest.factories import create_recording
from tests.portal.pages.links import follow_link, list_texts, parse_page


@pytest.fixture
def recording(archive):
    return create_recording("warkii maanta", "roob badan", "abaar")


@pytest.fixture
def url(recording):
    return f"{recording.get_absolute_url()}suggest/"


def test_a_suggestion_for_the_segment_at_a_time_waits_for_review(client, recording, url):
    form_page = client.get(url, {"t": "10.7"})
    values = dict(parse_page(form_page).xpath("//form[@method='post']")[0].form_values())

    response = client.post(url, values | {"text": "roobka badan"}, follow=True)

    assert values["text"] == "roob badan"
    assert "A librarian will review" in response.text
    assert list(Suggestion.objects.values_list("start", "text", "status")) == [
        (10, "roobka badan", "pending")
    ]
    assert load_transcript(recording)[1].text == "roob badan"
    assert list_texts(follow_link(client, response, "Next segment"), "//textarea") == ["abaar"]


@pytest.mark.parametrize(
    ("values", "expected_message"),
    [({"start": "10", "text": "roob badan"}, "Change the text"), ({"start": "x", "text": "y"}, "no segment")],
)
def test_an_invalid_suggestion_is_explained(client, url, values, expected_message):
    response = client.post(url, values)

    assert response.status_code == 400 and expected_message in response.text
    assert not Suggestion.objects.exists()


def test_suggestions_past_the_rate_limit_are_refused_and_keep_their_text(client, url, monkeypatch):
    monkeypatch.setattr("portal.pages.suggestions.SUGGESTION_LIMIT", RateLimit("suggestion", 2, 3600))

    responses = [client.post(url, {"start": "10", "text": f"roob {index}"}) for index in range(3)]

    assert [response.status_code for response in responses] == [302, 302, 429]
    assert int(responses[2]["Retry-After"]) > 3000
    assert list_texts(responses[2], "//textarea") == ["roob 2"]
    assert Suggestion.objects.count() == 2
