import pytest

from ingest.administration.accounts import set_password
from ingest.models import ApiToken, AuditEntry, Recording, Role
from portal.api import throttling
from portal.rate_limiting import RateLimit
from tests.ingest.commands import invoke_raadi
from tests.ingest.factories import create_recording
from tests.portal.api.clients import get_url, list_error_fields

pytestmark = pytest.mark.usefixtures("archive")


def get_jobs_status(client, secret):
    return client.get("/api/v1/jobs/", headers={"Authorization": f"Bearer {secret}"}).status_code


def test_a_write_needs_a_token_with_the_role(client, librarian_client, transcriber, librarian):
    body = {"title": "Warka"}
    for anonymous_client in (client, librarian_client):
        response = anonymous_client.post("/api/v1/recordings/", body, content_type="application/json")
        assert (response.status_code, response["WWW-Authenticate"]) == (401, "Bearer")
    assert transcriber.post("/api/v1/recordings/", body).status_code == 403
    assert not Recording.objects.exists()
    assert librarian.post("/api/v1/recordings/", body).status_code == 201
    assert AuditEntry.objects.get(action="create_recording").user == librarian.user


def test_a_token_follows_its_account(client, librarian):
    for values, expected_status in [({"role": Role.TRANSCRIBER}, 403), ({"is_active": False}, 401)]:
        vars(librarian.user).update(values)
        librarian.user.save()
        assert get_jobs_status(client, librarian.secret) == expected_status
    set_password(librarian.user, None, None)
    assert not ApiToken.objects.exists()


def test_a_token_opens_no_page(librarian):
    assert librarian.get("/staff/recordings/").status_code == 302


def test_the_command_creates_and_revokes_a_token_that_is_stored_as_a_hash(client, administrator_client):
    secret = invoke_raadi("token", "create", "--name", "Harvester").stdout.strip()
    assert get_jobs_status(client, secret) == 200
    assert secret[6:] not in str([*ApiToken.objects.values(), *AuditEntry.objects.values()])
    token_id, *_, name = invoke_raadi("token", "list").stdout.strip().split("\t")
    assert name == "Harvester"
    invoke_raadi("token", "revoke", token_id)
    assert get_jobs_status(client, secret) == 401
    invoke_raadi("token", "revoke", token_id, expected_status=1)


def test_the_page_shows_a_token_once_and_only_its_owner_or_an_administrator_revokes_it(
    client, librarian_client, transcriber_client, administrator_client
):
    secret = librarian_client.post("/staff/tokens/", {"name": "Harvester"}).context["secret"]
    assert secret not in librarian_client.get("/staff/tokens/").text
    url = f"/staff/tokens/{ApiToken.objects.get().pk}/revoke/"
    assert transcriber_client.post(url).status_code == 404
    assert get_jobs_status(client, secret) == 200
    assert administrator_client.post(url).status_code == 302
    assert get_jobs_status(client, secret) == 401


def test_cors_is_open_for_anonymous_reads_only(client, librarian):
    assert client.get("/api/v1/recordings/")["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Origin" not in librarian.get("/api/v1/recordings/")
    read, write = (
        client.options("/api/v1/recordings/", headers={"Access-Control-Request-Method": method})
        for method in ("GET", "POST")
    )
    assert "Authorization" not in read["Access-Control-Allow-Headers"]
    assert "Access-Control-Allow-Credentials" not in read
    assert "Access-Control-Allow-Origin" not in write


def test_requests_are_limited_per_address_and_per_account(client, librarian, monkeypatch):
    monkeypatch.setattr(throttling, "REQUEST_LIMIT", RateLimit("api", max_count=2, period=60))

    def list_statuses(sender, **metadata):
        return [sender.get("/api/v1/", **metadata).status_code for _ in range(3)]

    assert list_statuses(client) == [200, 200, 200]
    assert list_statuses(client, HTTP_X_FORWARDED_FOR="192.0.2.9") == [200, 200, 429]
    assert list_statuses(client, REMOTE_ADDR="192.0.2.1") == [200, 200, 429]
    assert list_statuses(librarian, REMOTE_ADDR="192.0.2.1") == [200, 200, 429]
    assert 0 < int(client.get("/api/v1/search/", REMOTE_ADDR="192.0.2.1")["Retry-After"]) <= 60


@pytest.mark.parametrize(
    ("path", "body", "expected_status"),
    [
        ("mis%0Asing/", "{}", 404),
        ("search/", "{}", 405),
        ("recordings/", "{", 400),
        ("recordings/", "[" * 100_000, 400),
        ("recordings/", '{"\\ud800": 1}', 400),
        ("recordings/", " " * 3_000_000, 413),
        ("segment/", "{}", 400),
    ],
    ids=range(7),
)
def test_every_error_is_a_problem(librarian, path, body, expected_status):
    response = librarian.post(f"/api/v1/{path}", body, content_type="application/json")
    assert (response.status_code, response["Content-Type"]) == (expected_status, "application/problem+json")
    assert response.json()["status"] == expected_status
    assert {"type", "title", "detail"} <= set(response.json())


@pytest.mark.parametrize(
    ("body", "expected_field"),
    [
        ({"people": [{"name": "Hadraawi"}, {"role": "poet"}]}, "people.1.name"),
        ({"acess": "private"}, "acess"),
        ({"date": "03/04/1978"}, "date"),
        ({"access": "embargoed"}, "embargo_until"),
        ({"embargo_until": "2999-01-01"}, "embargo_until"),
    ],
)
def test_an_invalid_edit_names_its_field_and_changes_nothing(librarian, body, expected_field):
    url = get_url(create_recording())
    assert list_error_fields(librarian.patch(url, {"title": "Cusub"} | body)) == [expected_field]
    assert librarian.get(url).json()["title"] == "Warka"


def test_if_match_prevents_a_lost_update(librarian):
    url = get_url(create_recording(description="roob " * 100))
    etag = librarian.get(url, headers={"Accept-Encoding": "gzip"})["ETag"]
    assert etag.startswith("W/")
    assert librarian.get(url, headers={"If-None-Match": etag}).status_code == 304

    first = librarian.patch(url, {"title": "Kow"}, headers={"If-Match": etag})
    assert librarian.patch(url, {"title": "Laba"}, headers={"If-Match": etag}).status_code == 412
    assert librarian.delete(url, headers={"If-Match": etag}).status_code == 412

    current = librarian.get(url, headers={"If-None-Match": etag})
    assert (current.json()["title"], current["ETag"]) == ("Kow", first["ETag"])
