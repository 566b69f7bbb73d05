import re
from dataclasses import replace
from functools import cache

import pytest
from django.test import Client
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from lxml import etree

from ingest.administration.publishing import set_access
from ingest.description.cataloging import apply_metadata, create_recordings
from ingest.description.metadata import Metadata
from ingest.formats.catalog.pbcore import parse_pbcore
from ingest.models import Access
from portal.api import throttling
from portal.oai import verbs
from tests.ingest.clock import Clock
from tests.ingest.description.test_cataloging import COMPLETE_METADATA
from tests.ingest.factories import create_recording
from tests.portal.access.sample_archive import MARKERS, REDACTED_WORD, build_archive

pytestmark = pytest.mark.usefixtures("archive")

NAMESPACES = {"oai": "http://www.openarchives.org/OAI/2.0/", "dc": "http://purl.org/dc/elements/1.1/"}
PREFIXES = ("oai_dc", "pbcore")


class LocalResolver(etree.Resolver):
    """Reads an imported schema from the directory of the importing one."""

    def __init__(self, directory):
        self.directory = directory

    def resolve(self, url, public_id, context):
        return self.resolve_filename(str(self.directory / re.split(r"[/\\]", url)[-1]), context)


@cache
def load_schema(shared_directory, name):
    path, parser = shared_directory / "formats" / "schemas" / name, etree.XMLParser()
    parser.resolvers.add(LocalResolver(path.parent))
    return etree.XMLSchema(etree.parse(str(path), parser))


def send_request(query, client=None):
    client = client or Client()
    response = client.get(f"/oai?{query}") if isinstance(query, str) else client.get("/oai", query)
    assert (response.status_code, response["Content-Type"]) == (200, "text/xml; charset=utf-8")
    return etree.fromstring(response.content)


def select_values(root, path):
    return root.xpath(path, namespaces=NAMESPACES)


def format_identifier(recording):
    return f"oai:raadi.localhost:{recording.public_id}"


def request_record(recording, prefix="oai_dc", client=None):
    return send_request(
        f"verb=GetRecord&metadataPrefix={prefix}&identifier={format_identifier(recording)}", client
    )


def list_identifiers(query=""):
    root = send_request(f"verb=ListIdentifiers&metadataPrefix=oai_dc&{query}")
    return set(select_values(root, "//oai:identifier/text()"))


def create_complete_recording():
    recording = create_recording("xalay roob")
    apply_metadata(recording, replace(COMPLETE_METADATA, extra_fields={"Donor": "deeqbixiye"}), None)
    return recording


def test_every_verb_and_format_validates_against_its_schema(shared_directory, monkeypatch):
    monkeypatch.setattr(verbs, "PAGE_SIZES", dict.fromkeys(verbs.PAGE_SIZES, 3))
    recording = create_complete_recording()
    create_recording(title="A\x0b<b> & \x01", collection="C\x02", access=Access.CATALOG_ONLY)
    set_access(create_recordings([Metadata(title="Not digitized")], None), Access.PUBLIC)
    set_access([create_recording()], Access.PRIVATE)
    responses = [send_request(f"verb={verb}") for verb in ("Identify", "ListMetadataFormats", "ListSets")]
    metadata_count = 0
    for prefix, schema_name in zip(PREFIXES, ("oai_dc.xsd", "pbcore-2.1.xsd"), strict=True):
        roots = [request_record(recording, prefix)]
        for verb in ("ListRecords", "ListIdentifiers"):
            roots.append(send_request(f"verb={verb}&metadataPrefix={prefix}&from=2001-01-01"))
            [token] = select_values(roots[-1], "//oai:resumptionToken/text()")
            roots.append(send_request({"verb": verb, "resumptionToken": token}))
        for element in (item for root in roots for item in select_values(root, "//oai:metadata/*")):
            load_schema(shared_directory, schema_name).assertValid(element)
            metadata_count += 1
        responses += roots

    assert metadata_count == 8
    for root in responses:
        load_schema(shared_directory, "OAI-PMH.xsd").assertValid(root)
        assert not select_values(root, "//oai:error")


@hypothesis_settings(
    max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(
    st.sampled_from(list(verbs.VERB_HANDLERS)),
    st.dictionaries(
        st.sampled_from(["identifier", "metadataPrefix", "from", "until", "set", "resumptionToken"]),
        st.sampled_from(
            ["oai_dc", "0000-01-01", "2020-02-30", "2020-01-01", ":a", "a://b:c", "oai_dc,,,,a,1"]
        )
        | st.text(max_size=8),
        max_size=2,
    ),
)
def test_arbitrary_arguments_get_a_valid_response(shared_directory, verb, arguments):
    defaults = {"metadataPrefix": "oai_dc"} if verb in ("GetRecord", "ListRecords") else {}
    load_schema(shared_directory, "OAI-PMH.xsd").assertValid(
        send_request({"verb": verb, **defaults, **arguments})
    )


def test_records_have_the_fields_of_the_public_page(settings):
    recording = create_complete_recording()
    dublin_core, pbcore = (request_record(recording, prefix) for prefix in PREFIXES)

    def list_texts(name):
        return select_values(dublin_core, f"//dc:{name}/text()")

    assert list_texts("title") == ["Gabay", "Poème", "قصيدة"]
    assert (list_texts("creator"), list_texts("contributor")) == (["Maxamed (Hadraawi)"], ["Aamina", "Cali"])
    assert list_texts("identifier") == [f"http://testserver/recordings/{recording.public_id}/", "K7-0412"]
    assert f"http://testserver/iiif/recordings/{recording.public_id}/manifest.json" in list_texts("relation")
    [row] = parse_pbcore(pbcore, [])
    assert (row["Title"], row["Identifier"], row["Collection"]) == ("Gabay", "K7-0412", "RTD")
    assert row["Instantiation location"].endswith(f"/{recording.public_id}/audio.mp3")
    assert b"deeqbixiye" not in etree.tostring(dublin_core) + etree.tostring(pbcore)

    settings.PUBLIC_URL = "https://archive.example.org"
    assert list_identifiers() == {f"oai:archive.example.org:{recording.public_id}"}
    assert select_values(send_request("verb=Identify"), "//oai:baseURL/text() | //oai:adminEmail/text()") == [
        "https://archive.example.org/oai",
        "webmaster@archive.example.org",
    ]


def test_get_record_leaks_nothing_private_catalog_only_or_redacted(librarian_client):
    recordings = build_archive().recordings
    never_public = create_recording("sir", access=Access.PRIVATE, collection="Qarsoodi")
    for client in (Client(), librarian_client):
        for prefix in PREFIXES:
            for state, (metadata_word, content_word) in MARKERS.items():
                root = request_record(recordings[state], prefix, client)
                text = etree.tostring(root, encoding="unicode")
                is_withdrawn = state in ("private", "embargoed", "deleted")
                assert select_values(root, "//oai:header/@status") == ["deleted"] * is_withdrawn
                assert (metadata_word in text) != is_withdrawn
                assert content_word not in text and REDACTED_WORD not in text
                assert ("audio/mpeg" in text) == (state in ("public", "redacted"))
            errors = select_values(request_record(never_public, prefix, client), "//oai:error/@code")
            assert errors == ["idDoesNotExist"]
    formats = send_request(f"verb=ListMetadataFormats&identifier={format_identifier(never_public)}")
    assert select_values(formats, "//oai:error/@code") == ["idDoesNotExist"]
    assert list_identifiers() == set(map(format_identifier, recordings.values()))
    assert set(select_values(send_request("verb=ListSets"), "//oai:setName/text()")) == {
        MARKERS[state][0] for state in ("public", "catalog_only", "granted", "redacted")
    }


def test_date_ranges_are_inclusive_at_both_granularities(monkeypatch):
    clock, identifiers = Clock(monkeypatch), []
    for days in (0, 1, 0):
        identifiers.append(format_identifier(create_recording()))
        clock.advance_time(days=days)
    first, second, third = identifiers  # At 12:00:00 and 12:00:05 on 1 March, and 12:00:10 on 2 March.

    assert list_identifiers("until=2020-03-01") == {first, second}
    assert list_identifiers("from=2020-03-02&until=2020-03-02") == {third}
    assert list_identifiers("from=2020-03-01T12:00:05Z&until=2020-03-01T12:00:05Z") == {second}
    assert list_identifiers("from=2020-03-01T12:00:06Z") == {third}
    earliest = select_values(send_request("verb=Identify"), "//oai:earliestDatestamp/text()")
    assert earliest == ["2020-03-01T12:00:00Z"]


def test_a_set_keeps_its_spec_and_reports_the_withdrawals_from_it():
    kept, withdrawn = (create_recording(collection="Wararka") for _index in range(2))
    other = create_recording(collection="Heeso")
    [spec] = select_values(request_record(kept), "//oai:setSpec/text()")
    set_access([withdrawn], Access.PRIVATE)
    apply_metadata(withdrawn, Metadata(collection="Heeso"), None)
    kept.collection.name = "Warar"
    kept.collection.save()

    assert list_identifiers(f"set={spec}") == set(map(format_identifier, (kept, withdrawn)))
    assert list_identifiers(f"set={other.collection.slug}") == {format_identifier(other)}
    assert select_values(send_request("verb=ListSets"), "//oai:set[2]/*/text()") == [spec, "Warar"]


def test_a_token_keeps_the_selection_and_the_last_one_is_empty(monkeypatch):
    monkeypatch.setitem(verbs.PAGE_SIZES, "ListRecords", 2)
    recordings = [create_recording(collection=name) for name in "AAAABB"]
    first = send_request(f"verb=ListRecords&metadataPrefix=pbcore&set={recordings[0].collection.slug}")
    [token] = select_values(first, "//oai:resumptionToken")
    response = Client(enforce_csrf_checks=True).post(
        "/oai", {"verb": "ListRecords", "resumptionToken": token.text}
    )
    last = etree.fromstring(response.content)
    [last_token] = select_values(last, "//oai:resumptionToken")

    assert dict(token.attrib) == {"completeListSize": "4", "cursor": "0"}
    assert (last_token.text, last_token.get("cursor")) == (None, "2")
    identifiers = [item for root in (first, last) for item in select_values(root, "//oai:identifier/text()")]
    assert identifiers == sorted(map(format_identifier, recordings[:4]))


def test_each_invalid_request_gets_the_error_code_of_the_specification():
    list_query = "verb=ListRecords&metadataPrefix=oai_dc"
    expected_codes = {
        "": "badVerb",
        "verb=Identify&verb=Identify": "badVerb",
        "verb=Identify&set=a": "badArgument",
        "verb=ListRecords": "badArgument",
        "verb=GetRecord&identifier=oai:a:b": "badArgument",
        f"{list_query}&metadataPrefix=oai_dc": "badArgument",
        f"{list_query}&resumptionToken=a": "badArgument",
        f"{list_query}&from=2020-13-01": "badArgument",
        f"{list_query}&from=2020-01-02&until=2020-01-01": "badArgument",
        f"{list_query}&from=2020-01-01&until=2020-01-02T00:00:00Z": "badArgument",
        "verb=ListRecords&metadataPrefix=marc": "cannotDisseminateFormat",
        "verb=ListRecords&resumptionToken=junk": "badResumptionToken",
        "verb=ListRecords&resumptionToken=oai_dc,junk,,,a,1": "badResumptionToken",
        "verb=ListSets&resumptionToken=junk": "badResumptionToken",
        "verb=GetRecord&metadataPrefix=oai_dc&identifier=oai:a:b": "idDoesNotExist",
        list_query: "noRecordsMatch",
        "verb=ListSets": "noSetHierarchy",
    }
    for query, code in expected_codes.items():
        root = send_request(query)
        assert select_values(root, "//oai:error/@code") == [code], query
        assert bool(select_values(root, "//oai:request/@*")) == (code not in ("badVerb", "badArgument"))


@pytest.mark.parametrize(("url", "status"), [("/oai?verb=Identify", 503), ("/iiif/collection.json", 429)])
def test_a_client_past_the_rate_limit_is_told_when_to_retry(monkeypatch, url, status):
    monkeypatch.setattr(throttling, "REQUEST_LIMIT", replace(throttling.REQUEST_LIMIT, max_count=1))
    first, second = (Client(REMOTE_ADDR="192.0.2.1").get(url) for _index in range(2))
    assert (first.status_code, second.status_code) == (200, status)
    assert 0 < int(second["Retry-After"]) <= 60
