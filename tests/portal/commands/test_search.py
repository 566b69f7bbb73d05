import json

import pytest
from click.testing import CliRunner

from ingest.models import Access
from portal.cli import cli
from tests.ingest.factories import create_recording

pytestmark = pytest.mark.usefixtures("archive")


def invoke_command(*arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False)


def test_json_is_that_of_the_api(client):
    create_recording("roob badan")
    create_recording("roob yar")
    output = json.loads(invoke_command("search", "roob", "--json", "--limit", "1").stdout)
    assert (output["count"], len(output["results"])) == (2, 1)
    assert output == client.get("/api/v1/search/", {"q": "roob", "limit": 1}).json()


def test_operator_sees_private_recordings_as_plain_text():
    recording = create_recording("subax", "roob \x1b[2Jbadan", access=Access.PRIVATE)
    create_recording("roob hal")
    assert invoke_command("search", "roob", "-hal").stdout.splitlines() == [
        f"Warka  {recording.public_id}",
        "  0:00:10  exact    1.00  [roob]  [2Jbadan",
    ]


@pytest.mark.parametrize("pattern", ["active.txt", "*/*/meta.json"])
def test_reindex_repairs_a_corrupt_index(archive, pattern):
    create_recording("roob")
    invoke_command("search", "roob")
    for path in (archive / "index").glob(pattern):
        path.write_bytes(b"")
    result = invoke_command("search", "roob")
    assert result.exit_code == 1
    assert "raadi reindex" in result.stderr
    assert invoke_command("reindex").stdout == "Indexed 1 recording.\n"
    assert "[roob]" in invoke_command("search", "roob").stdout


def test_invalid_cluster_url_is_explained(settings):
    settings.SEARCH_URL = "localhost:9200"
    result = invoke_command("search", "roob")
    assert result.exit_code == 1
    assert "RAADI_SEARCH_URL" in result.stderr
