import pytest

from ingest.models import Role
from tests.portal.api.clients import create_token_client


@pytest.fixture
def librarian(archive):
    return create_token_client(Role.LIBRARIAN)


@pytest.fixture
def transcriber(archive):
    return create_token_client(Role.TRANSCRIBER)
