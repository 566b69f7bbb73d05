"""Requests every route as each kind of user, for a recording in each access state."""

import re
from collections import Counter
from dataclasses import dataclass

import pytest
from django.db import connection
from django.test import Client

from ingest.administration.publishing import set_access
from ingest.administration.tokens import create_token
from ingest.models import Access, Collection, Role, Term
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.redactions import add_redaction
from tests.portal.access import sample_archive
from tests.portal.access.routes import ROUTES, Rule
from tests.portal.access.sample_archive import MARKERS, REDACTED_WORD, build_archive, list_patterns, list_urls

pytestmark = [
    pytest.mark.usefixtures("archive"),
    pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume"),
]

PUBLIC = {"public", "redacted"}
CATALOG_ONLY = {"catalog_only", "granted"}
UNDELETED = set(MARKERS) - {"deleted"}
ASSIGNED = {"private", "deleted"}


@dataclass
class Actor:
    """The sets are the expected access states, written out here apart from ingest.access."""

    role: Role | None
    metadata: set
    content: set
    correctable: set

    @property
    def is_librarian(self):
        return self.role in (Role.LIBRARIAN, Role.ADMINISTRATOR)

    def is_allowed(self, rule, state):
        return {
            Rule.ANYONE: True,
            Rule.METADATA: state in self.metadata,
            Rule.CONTENT: state in self.content,
            Rule.REQUEST: state in CATALOG_ONLY,
            Rule.CORRECTION: state in self.correctable,
            Rule.STAFF: self.role is not None,
            Rule.LIBRARIAN: self.is_librarian,
            Rule.ADMINISTRATOR: self.role == Role.ADMINISTRATOR,
            Rule.TOKEN: False,
        }[rule]


ACTORS = {
    "visitor": Actor(None, PUBLIC | CATALOG_ONLY, PUBLIC, set()),
    "grantee": Actor(None, PUBLIC | CATALOG_ONLY, PUBLIC | {"granted"}, set()),
    "transcriber": Actor(Role.TRANSCRIBER, PUBLIC | CATALOG_ONLY, PUBLIC, {"private"}),
    "librarian": Actor(Role.LIBRARIAN, UNDELETED, UNDELETED, UNDELETED),
    "administrator": Actor(Role.ADMINISTRATOR, UNDELETED, UNDELETED, UNDELETED),
}


@pytest.fixture
def create_client(log_in_client):
    def create_client_for_actor(actor_name, sample):
        role = ACTORS[actor_name].role
        client = log_in_client(role) if role else Client()
        if actor_name == "transcriber":
            client.user.assigned_recordings.set(sample.recordings[state] for state in ASSIGNED)
        elif actor_name == "grantee":
            client.get(f"/access/{sample.grant.token}/")
        return client

    return create_client_for_actor


def read_response(response):
    """Return the headers and the body as one lowercase text."""
    return f"{response.serialize_headers().decode()}\n{b''.join(response).decode('latin-1')}".lower()


def is_denied(response):
    return response.status_code in (401, 403, 404) or response.get("Location", "").startswith("/staff/login/")


def list_secrets(actor, sample, rule):
    """Return the words that must not be in the actor's response from a route with `rule`."""
    if actor.is_librarian and rule in (Rule.CORRECTION, Rule.STAFF, Rule.LIBRARIAN, Rule.ADMINISTRATOR):
        return []
    assigned = actor.correctable if rule in (Rule.CORRECTION, Rule.STAFF) else set()
    secrets = [REDACTED_WORD, sample_archive.REQUESTER_NAME, sample.grant.token]
    for state, (metadata_word, content_word) in MARKERS.items():
        if state not in actor.metadata | assigned:
            secrets += [metadata_word, sample.recordings[state].public_id]
        if state not in actor.content | assigned:
            secrets.append(content_word)
    return secrets


def list_writes(client, method, url):
    """Return the response, and the statements that changed the database."""
    statements = []

    def record_statement(execute, sql, *arguments):
        statements.append(sql)
        return execute(sql, *arguments)

    with connection.execute_wrapper(record_statement):
        response = client.generic(method, url, "a=1", "application/x-www-form-urlencoded")
    return response, [sql for sql in statements if sql.startswith(("INSERT", "UPDATE", "DELETE"))]


def check_refusal(client, url, route, get_response, secrets):
    """Yield the problems of a URL that the client must not use, with any method."""
    if route.rule != Rule.TOKEN and not (is_denied(get_response) or get_response.status_code == 405):
        yield f"GET answers {get_response.status_code}"
    # A form handler may ignore a recording in the query string, and reject the body instead.
    other_statuses = (400, 405) if "{public_id}" in route.query else (405,)
    for method in ("POST", "PUT", "PATCH", "DELETE"):
        response, writes = list_writes(client, method, url)
        text = read_response(response)
        yield from (f"{method} runs {sql}" for sql in writes)
        yield from (f"{method} shows {word}" for word in secrets if word in text)
        if route.rule != Rule.TOKEN and not (is_denied(response) or response.status_code in other_statuses):
            yield f"{method} answers {response.status_code}"


def test_every_route_is_classified():
    names = [name for name, _parameters in list_patterns()]
    assert len(names) == len(set(names)), "two URL patterns have one name"
    assert set(names) == set(ROUTES), "each URL pattern needs one line in tests/portal/access/routes.py"


@pytest.mark.parametrize(
    ("actor_name", "is_index_current", "has_token"),
    [
        *((name, True, False) for name in ACTORS),
        ("visitor", False, False),
        ("transcriber", True, True),
        ("librarian", True, True),
    ],
)
def test_each_route_gives_exactly_the_expected_access(create_client, actor_name, is_index_current, has_token):
    actor, sample = ACTORS[actor_name], build_archive(is_index_current)
    client = create_client(actor_name, sample)
    if has_token:
        client = Client(headers={"Authorization": f"Bearer {create_token(client.user, 'Matrix', None)}"})
    failures, reached_names, allowed_names = [], set(), set()
    for name, route, state, url in list_urls(sample):
        if has_token and not name.startswith("api-"):
            continue
        response, writes = list_writes(client, "GET", url)
        text, is_allowed = read_response(response), actor.is_allowed(route.rule, state)
        secrets = [word for word in list_secrets(actor, sample, route.rule) if word not in url]
        if route.reports_withdrawals:
            secrets = list(set(secrets) - {item.public_id for item in sample.recordings.values()})
        problems = [f"shows {word}" for word in secrets if word in text]
        if writes:
            problems.append(f"GET runs {writes[0]}")
        if state and "public" in response.get("Cache-Control", "public"):
            problems.append("may be kept by a shared cache")
        if is_allowed:
            allowed_names.add(name)
            if not is_denied(response) or not route.is_reachable:
                reached_names.add(name)
            elif route.rule != Rule.LIBRARIAN or state is None:  # Some librarian routes take one state only.
                problems.append(f"is refused with {response.status_code}")
        elif has_token and route.write_rule and actor.is_allowed(route.write_rule, state):
            problems += [] if is_denied(response) else [f"GET answers {response.status_code}"]
        else:
            problems += check_refusal(client, url, route, response, secrets)
        failures += [f"{name} ({state}) {problem}" for problem in problems]
    assert not failures, "\n".join(failures)
    assert reached_names == allowed_names


@pytest.mark.parametrize("is_index_current", [True, False])
def test_search_completion_and_spelling_follow_access(client, is_index_current):
    actor = ACTORS["visitor"]
    build_archive(is_index_current)
    expected = {REDACTED_WORD: False}
    for state, (metadata_word, content_word) in MARKERS.items():
        expected |= {metadata_word: state in actor.metadata, content_word: state in actor.content}

    for word, is_visible in expected.items():
        misspelling = word[:-2] + "x" + word[-1]
        outcomes = {
            "count": client.get("/api/v1/search/", {"q": word}).json()["count"] > 0,
            "completion": word in client.get("/api/v1/suggest/", {"q": word[:-2]}).text,
            # The second word matches nothing, so only "did you mean" can show the first.
            "spelling": word in client.get("/api/v1/search/", {"q": f"{misspelling} -{misspelling}"}).text,
        }
        if not is_visible:
            assert not any(outcomes.values()), (word, outcomes)
        elif word == MARKERS["public"][1]:
            assert all(outcomes.values()), (word, outcomes)
        elif is_index_current:
            assert outcomes["count"], word


def take_snapshot(client, sample, recordings=None):
    """Return the visitor's responses, without their CSRF tokens, times and recording id."""
    snapshot = {}
    for name, route, state, url in list_urls(sample, recordings):
        if route.rule in (Rule.METADATA, Rule.CONTENT) if recordings else route.rule == Rule.ANYONE:
            body = b"".join(client.get(url)).decode("latin-1")
            if recordings:
                body = body.replace(recordings[state].public_id, "")
            key = (name, route.query, repr(route.arguments))
            snapshot[key] = re.sub(r'value="\w{64}"|\d{4}-\d\d-\d\dT[\d:.]+', "", body)
    return snapshot


@pytest.mark.parametrize("is_index_current", [True, False])
def test_hidden_recordings_change_no_count_facet_or_listing(client, is_index_current):
    sample = build_archive()
    hidden = [sample.recordings[state] for state in ("private", "embargoed")]
    if not is_index_current:
        set_access(hidden, Access.PUBLIC)
        drain_outbox()
        set_access(hidden, Access.PRIVATE)
    snapshot = take_snapshot(client, sample)

    for state in ("private", "embargoed", "deleted"):
        sample.recordings[state].delete()
        Collection.objects.filter(name=MARKERS[state][0]).delete()
        Term.objects.filter(name=MARKERS[state][0]).delete()
    drain_outbox()

    # Tokens are compared without their order, because the order of equal scores depends on index segments.
    for key, body in take_snapshot(client, sample).items():
        assert Counter(re.findall(r"\w+", body)) == Counter(re.findall(r"\w+", snapshot[key])), key


def test_redacted_words_and_sound_change_no_byte_of_a_response(client):
    """Covers audio, clips, peaks and exports: two recordings differ only inside the redacted range."""
    sample = build_archive()
    snapshots = {True: [], False: []}
    for secret_word, is_loud in [(REDACTED_WORD, True), ("furan", False)]:
        recording = sample_archive.create_marked_recording("mataano", "isku", secret_word, is_loud)
        for is_redacted in (False, True):
            if is_redacted:
                add_redaction(recording, *sample_archive.REDACTED_RANGE)
            drain_outbox()
            snapshots[is_redacted].append(take_snapshot(client, sample, {"twin": recording}))
        recording.delete()

    def list_differing_routes(first, second):
        return {key[0] for key in first if first[key] != second[key]}

    assert {"audio", "clip", "recording", "transcript"} <= list_differing_routes(*snapshots[False])
    assert list_differing_routes(*snapshots[True]) == set()


def test_unpublishing_applies_to_the_next_request(client):
    sample = build_archive()
    recordings = {"public": sample.recordings["public"]}
    urls = {
        url: route
        for _name, route, _state, url in list_urls(sample, recordings)
        if route.rule in (Rule.ANYONE, Rule.METADATA, Rule.CONTENT)
    }
    pattern = re.compile("|".join(MARKERS["public"]))
    responses = {url: client.get(url) for url in urls}  # Fills any cache.
    assert sum(bool(pattern.search(read_response(item))) for item in responses.values()) > 10

    set_access(recordings.values(), Access.PRIVATE)

    for url, previous in responses.items():
        response = client.get(url, headers={"If-None-Match": previous.get("ETag", '""')})
        assert not pattern.search(read_response(response)), url
        if recordings["public"].public_id in url:
            assert (
                'status="deleted"' in response.text if urls[url].reports_withdrawals else is_denied(response)
            ), url
