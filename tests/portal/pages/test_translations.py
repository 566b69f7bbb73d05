import gettext
import re

import pytest
from babel.messages.pofile import read_po
from django.conf import settings

from ingest.indexing import drain_outbox
from tests.ingest.factories import create_recording
from tests.portal.pages.links import follow_link, list_texts, parse_page

LANGUAGE_CODES = [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
PUBLIC_SOURCES = ("templates/base.html", "templates/pages/", "templates/parts/", "portal/pages/")
TAG = re.compile(r"</?[a-z][^>]*>")


def get_catalog_path(code):
    return settings.LOCALE_PATHS[0] / code / "LC_MESSAGES" / "django.po"


def read_catalog(code):
    with get_catalog_path(code).open("rb") as file:
        return read_po(file)


def list_forms(value):
    return [value] if isinstance(value, str) else list(value)


@pytest.mark.parametrize("code", LANGUAGE_CODES)
def test_the_compiled_catalog_matches_its_source(code):
    """`python scripts/update_translations.py` compiles it."""
    with get_catalog_path(code).with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    expected = {}
    for message in read_catalog(code):
        if message.id and not message.fuzzy and list_forms(message.string)[0]:
            key = (f"{message.context}\x04" if message.context else "") + list_forms(message.id)[0]
            for index, form in enumerate(list_forms(message.string)):
                expected[(key, index) if message.pluralizable else key] = form

    assert {key: form for key, form in compiled.items() if key} == expected


@pytest.mark.parametrize("code", LANGUAGE_CODES)
def test_public_strings_are_translated_with_their_markup_and_marked_as_model_made(code):
    catalog = read_catalog(code)
    messages = [
        message
        for message in catalog
        if any(path.startswith(PUBLIC_SOURCES) for path, _line in message.locations)
    ]

    assert "Model-made" in catalog.header_comment and len(messages) > 100
    for message in messages:
        for form in list_forms(message.string):
            assert form and not message.fuzzy, message.id
            assert sorted(TAG.findall(form)) == sorted(TAG.findall(list_forms(message.id)[0])), message.id


@pytest.mark.parametrize(
    ("name", "prefix", "direction", "expected_heading"),
    [
        ("Français", "/fr", "ltr", "2 enregistrements pour roob"),
        ("Soomaali", "/so", "ltr", "2 cajaladood ayaa loo helay roob"),
        ("العربية", "/ar", "rtl", "تسجيلان عن roob"),
    ],
)
def test_a_language_link_keeps_the_search_and_every_page_link_keeps_the_language(
    archive, client, name, prefix, direction, expected_heading
):
    for _index in range(2):
        create_recording("xalay roob", date="1977", collection="Wararka", subjects=["Cimilo"])
    drain_outbox()

    results_page = follow_link(client, client.get("/search/?q=roob"), name)
    recording_page = client.get(parse_page(results_page).xpath("//a[@class='hit-link']/@href")[0])

    assert list_texts(results_page, "//h1") == [expected_heading]
    assert follow_link(client, results_page, "English").context["query"] == "roob"
    for page in map(parse_page, (results_page, recording_page, client.get(f"{prefix}/"))):
        assert page.get("dir") == direction
        urls = page.xpath("//a[not(@hreflang)]/@href | //form/@action")
        assert [url for url in urls if re.match(f"/(?!{prefix[1:]}/|.*transcript)", url)] == []
        # A localized decimal mark would break the scripts.
        assert all(
            "," not in value for value in page.xpath("//@data-start | //@data-duration | //@data-end | //@x1")
        )


def test_a_browser_language_does_not_change_an_unprefixed_page(archive, client):
    assert parse_page(client.get("/", headers={"Accept-Language": "ar"})).get("lang") == "en"
