"""What only the cluster backend does: root analyzers, both official clients, TLS and outages."""

import json
import random
import shlex
import ssl
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from ingest.models import OutboxEntry
from ingest.retrieval.backend import get_backend
from ingest.retrieval.indexing import drain_outbox, rebuild_index
from languages import get_language
from search.errors import BackendError
from search.records import RecordingRecords
from tests.ingest.factories import create_recording
from tests.search.factories import build_decoded_segment, find_hits, find_titles
from tests.search.opensearch_server import find_free_port

pytestmark = pytest.mark.service
API_KEY = "dGVzdDprZXk="


def post_json(settings, endpoint, body):
    url = f"{settings.SEARCH_URL}/{settings.SEARCH_INDEX_PREFIX}-recordings/{endpoint}"
    return httpx.post(url, json=body, trust_env=False).raise_for_status().json()


@pytest.mark.parametrize(("code", "analyzer"), [("so", "somali_roots"), ("aa", "afar_roots")])
def test_root_analyzer_agrees_with_python(cluster, settings, code, analyzer):
    drain_outbox()
    language, generator = get_language(code), random.Random(0)
    spellings = [*language.root_rule.consonants, *language.root_rule.vowels * 3, "é", "7"]
    words = ["".join(generator.choices(spellings, k=generator.randint(1, 10))) for _ in range(20_000)]
    table_path = get_language("so").shipped_spelling_path
    words += [word for word in table_path.read_text("utf-8").split() if word.isalpha() and word.islower()]
    for start in range(0, len(words), 1000):
        batch = words[start : start + 1000]
        tokens = post_json(settings, "_analyze", {"analyzer": analyzer, "text": ", ".join(batch).title()})
        expected = [root for word in batch for root in language.extract_roots(word)]
        assert [token["token"] for token in tokens["tokens"]] == expected


def test_plain_match_query_finds_roots(cluster, settings):
    recording = create_recording("birlabta")
    create_recording("geela")
    drain_outbox()
    query = {"match": {"speech_written.somali_roots": {"query": "Birlab", "operator": "and"}}}
    hits = post_json(settings, "_search", {"query": query})["hits"]["hits"]
    assert [hit["_id"] for hit in hits] == [str(recording.pk)]


def test_rebuild_leaves_one_index_per_alias(cluster, settings):
    rebuild_index()
    rebuild_index()
    aliases = httpx.get(f"{settings.SEARCH_URL}/{settings.SEARCH_INDEX_PREFIX}-*/_alias", trust_env=False)
    assert [len(index["aliases"]) for index in aliases.json().values()] == [1, 1]


def test_rejected_bulk_item_is_an_error(cluster):
    drain_outbox()
    with pytest.raises(BackendError) as error, cluster.open_writer() as writer:
        writer.add_recording(RecordingRecords({"id": 1, "unmapped": "value"}, []))
    assert "strict_dynamic_mapping_exception" in error.value.detail


def test_index_catches_up_after_an_outage(cluster, settings, client):
    create_recording("roob", title="before")
    drain_outbox()
    url, settings.SEARCH_URL = settings.SEARCH_URL, f"http://127.0.0.1:{find_free_port()}"
    create_recording("roob", title="during")
    with pytest.raises(BackendError):
        drain_outbox()
    assert OutboxEntry.objects.exists()
    response = client.get("/api/v1/search/", {"q": "roob"})
    assert response.status_code == 503
    assert response.json()["detail"].startswith("The search cluster is unavailable")
    assert b"127.0.0.1" not in response.content
    settings.SEARCH_URL = url
    assert sorted(find_titles("roob")) == ["before", "during"]


@contextmanager
def run_elasticsearch_facade(upstream_url, major_version, directory):
    """Serve OpenSearch over TLS with Elasticsearch's product check, media types and API keys."""

    class Handler(BaseHTTPRequestHandler):
        def forward_request(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if self.headers["authorization"] != f"ApiKey {API_KEY}":
                status, content = 401, b'{"error": {"type": "security_exception"}}'
            elif self.path == "/":
                status, content = 200, json.dumps({"version": {"number": f"{major_version}.1.0"}}).encode()
            elif not self.headers["accept"].endswith(f"compatible-with={major_version}"):
                status, content = 400, b'{"error": {"type": "media_type_header_exception"}}'
            else:
                response = upstream.request(self.command, self.path, content=body)
                status, content = response.status_code, response.content
            self.send_response(status)
            self.send_header("x-elastic-product", "Elasticsearch")
            self.send_header("content-type", "application/json")
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PUT = forward_request  # noqa: N815

    certificate_path, key_path = directory / "certificate.pem", directory / "key.pem"
    options = shlex.split(
        "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(["openssl", *options, "-out", certificate_path, "-keyout", key_path], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate_path, key_path)
    with (
        httpx.Client(
            base_url=upstream_url, headers={"content-type": "application/json"}, trust_env=False, timeout=60
        ) as upstream,
        ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
    ):
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"https://127.0.0.1:{server.server_port}", str(certificate_path)
        finally:
            server.shutdown()


@pytest.mark.parametrize("major_version", [8, 9])
def test_elasticsearch_client_with_tls_and_an_api_key(cluster, settings, tmp_path, major_version):
    with run_elasticsearch_facade(settings.SEARCH_URL, major_version, tmp_path) as (url, certificate_path):
        settings.SEARCH_URL = url
        for api_key, ca_path, cause in [
            (API_KEY, "", "CERTIFICATE_VERIFY_FAILED"),
            ("d3Jvbmc=", certificate_path, "401"),
        ]:
            settings.SEARCH_API_KEY, settings.SEARCH_CA_PATH = api_key, ca_path
            with pytest.raises(BackendError) as error:
                get_backend().read_version()
            assert cause in error.value.detail
        settings.SEARCH_API_KEY = API_KEY
        create_recording("ramadaan")
        drain_outbox()
        create_recording(build_decoded_segment("lamatan", "ramadan"))
        assert find_hits("ramadaan") == [("ramadaan", "exact"), ("lamatan", "phonetic")]
