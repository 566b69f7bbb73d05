from urllib.robotparser import RobotFileParser

import pytest
from lxml import etree

from ingest.description.cataloging import apply_metadata
from ingest.description.metadata import Metadata, Person
from ingest.models import Access
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.factories import create_recording
from tests.portal.pages.links import follow_link, list_texts, parse_page

pytestmark = pytest.mark.usefixtures("archive")
NAME = "../Roob & abaar/#1?"


def describe_recording(recording, name, date):
    names, people = (name,), (Person(name, "poet"), Person(name, "singer"))
    metadata = Metadata(
        collection=name, series=names, people=people, genres=names, subjects=names, places=names, date=date
    )
    apply_metadata(recording, metadata, None)


def test_each_category_lists_counts_and_searches_only_visible_recordings(client):
    describe_recording(create_recording("roob", title="Public"), NAME, "1977-05")
    describe_recording(create_recording("roob", title="Private", access=Access.PRIVATE), NAME, "1977")
    describe_recording(create_recording("roob", access=Access.PRIVATE), "Qarsoodi", "1999")
    create_recording("roob", title="Undescribed")
    drain_outbox()

    for category in ("collection", "series", "person", "genre", "subject", "place", "year"):
        name, hidden_name = ("1977", "1999") if category == "year" else (NAME, "Qarsoodi")
        names_page = client.get(f"/browse/{category}/")
        recordings_page = follow_link(client, names_page, name)
        form = parse_page(recordings_page).xpath("//main//form")[0]
        results_page = client.get(form.action, dict(form.form_values()) | {"q": "roob"})

        assert list_texts(names_page, "//ul[@class='facet-links']/li") == [f"{name} 1"]
        assert (
            list_texts(recordings_page, "//article/h3")
            == list_texts(results_page, "//article/h2")
            == ["Public"]
        )
        assert client.get(f"/browse/{category}/", {"name": hidden_name}).status_code == 404


def test_names_are_sorted_without_case_filtered_and_paged(client, monkeypatch):
    monkeypatch.setattr("portal.pages.browse.NAMES_PER_PAGE", 2)
    create_recording(subjects=["Roob", "abaar", "Badda"])
    names = "//ul[@class='facet-links']//bdi"

    first_page = client.get("/browse/subject/")

    assert list_texts(first_page, names) == ["abaar", "Badda"]
    assert list_texts(follow_link(client, first_page, "Next"), names) == ["Roob"]
    assert list_texts(client.get("/browse/subject/?find=ROO"), names) == ["Roob"]


@pytest.mark.parametrize(
    "path", ["other/", "year/?name=0", "year/?name=abc", "year/?name=²", "place/?name=%00"]
)
def test_an_invalid_category_or_name_is_not_found(client, path):
    assert client.get(f"/browse/{path}").status_code == 404


def test_the_sitemaps_list_every_public_record_even_for_a_librarian(librarian_client, settings, monkeypatch):
    monkeypatch.setattr("portal.pages.crawlers.RECORDINGS_PER_SITEMAP", 1)
    settings.PUBLIC_URL = "https://archive.example"
    *listed, _private = (create_recording(access=access) for access in ("public", "catalog_only", "private"))

    def list_paths(path):
        locations = etree.fromstring(librarian_client.get(path).content).iter("{*}loc")
        return [location.text.removeprefix("https://archive.example") for location in locations]

    paths = [path for sitemap_path in list_paths("/sitemap.xml") for path in list_paths(sitemap_path)]

    assert [path for path in paths if "/recordings/" in path] == [each.get_absolute_url() for each in listed]
    assert {librarian_client.get(path).status_code for path in paths} == {200}


def test_crawlers_are_kept_off_searches_in_every_language(client):
    parser = RobotFileParser()
    parser.parse(client.get("/robots.txt").text.splitlines())

    for path in ("/search/?q=roob", "/ar/search/?subject=News", "/api/v1/search/", "/fr/staff/"):
        assert not parser.can_fetch("crawler", path), path
    for path in ("/", "/so/recordings/abc/", "/browse/subject/?name=News"):
        assert parser.can_fetch("crawler", path), path
    assert parser.site_maps() == ["http://testserver/sitemap.xml"]
