"""Clients that use the API with a token."""

from rest_framework.test import APIClient

from ingest.administration.tokens import create_token
from ingest.models import User


def create_token_client(role):
    """The client sends JSON. It has its account as `user`, and its token as `secret`."""
    client = APIClient()
    client.default_format = "json"
    client.user = User.objects.create(username=f"{role}-program", role=role)
    client.secret = create_token(client.user, "Test", None)
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {client.secret}")
    return client


def get_url(recording, suffix=""):
    return f"/api/v1/recordings/{recording.public_id}/{suffix}"


def list_error_fields(response):
    assert (response.status_code, response["Content-Type"]) == (400, "application/problem+json")
    return [error["field"] for error in response.json()["errors"]]
