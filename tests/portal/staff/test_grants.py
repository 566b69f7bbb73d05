import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from ingest.administration.deletion import delete_recordings
from ingest.administration.publishing import set_access
from ingest.models import Access, AccessGrant
from portal.access_requests import REQUEST_LIMIT
from tests.ingest.factories import create_recording
from tests.portal.staff.forms import submit_form

REQUEST_FIELDS = {"name": "Researcher", "contact": "r@example.org", "purpose": "Thesis"}


@pytest.fixture
def recording(archive):
    return create_recording("kalluun badan", access=Access.CATALOG_ONLY)


@pytest.fixture
def request_page(recording, client, librarian_client):
    """The librarian's page of a visitor's request."""
    assert (
        "was sent"
        in client.post(f"/recordings/{recording.public_id}/request/", REQUEST_FIELDS, follow=True).text
    )
    assert "1 access request is waiting" in librarian_client.get("/staff/dashboard/").text
    return librarian_client.get(f"/staff/requests/{AccessGrant.objects.get().pk}/")


def find_link(response):
    return re.search(r'value="http://testserver(/access/\w+/)"', response.text)[1]


def can_read(client, recording):
    return "kalluun" in client.get(f"/recordings/{recording.public_id}/transcript.txt").text


@pytest.mark.parametrize("ending", ["revocation", "expiry", "unpublishing", "deletion"])
def test_link_opens_one_recording_until_it_ends(recording, request_page, client, librarian_client, ending):
    other_recording = create_recording("kalluun", access=Access.CATALOG_ONLY)
    grant_page = submit_form(librarian_client, request_page, "Create link", day_count=2)
    link = find_link(grant_page)
    assert not can_read(client, recording)

    assert client.get(link).url == f"/recordings/{recording.public_id}/"
    assert can_read(client, recording)
    assert not can_read(client, other_recording)
    assert not can_read(Client(), recording)

    if ending == "revocation":
        submit_form(librarian_client, grant_page, "Revoke link")
    elif ending == "expiry":
        AccessGrant.objects.update(expires_at=F("expires_at") - timedelta(days=2))
    elif ending == "unpublishing":
        set_access([recording], Access.PRIVATE)
    else:
        delete_recordings([recording], None)
    assert not can_read(client, recording)
    assert client.get(link).status_code == 404


def test_declined_request_cannot_be_granted_from_a_stale_page(request_page, client, librarian_client):
    submit_form(librarian_client, request_page, "Decline")
    assert "already been answered" in submit_form(librarian_client, request_page, "Create link").text
    assert client.get(f"/access/{AccessGrant.objects.get().token}/").status_code == 404


def test_librarian_creates_a_link_without_a_request(recording, client, librarian_client):
    page = librarian_client.get(f"/staff/requests/new/{recording.public_id}/")
    client.get(find_link(submit_form(librarian_client, page, "Create link", name="Family")))
    assert can_read(client, recording)


def test_requests_are_rate_limited(recording, client):
    path = f"/recordings/{recording.public_id}/request/"
    responses = [client.post(path, REQUEST_FIELDS) for _ in range(REQUEST_LIMIT.max_count + 1)]
    assert responses[-1].status_code == 429
    assert AccessGrant.objects.count() == REQUEST_LIMIT.max_count
