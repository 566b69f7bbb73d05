import gettext
import re

import pytest
from babel.messages.pofile import read_po
from django.conf import settings
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.password_validation import password_validators_help_texts
from django.utils import translation

from ingest.models import User
from ingest.retrieval.indexing import drain_outbox
from tests.ingest.factories import create_recording
from tests.portal.pages.links import follow_link, list_texts, parse_page

LANGUAGE_CODES = [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
CATALOG_PATHS = [path for root in settings.LOCALE_PATHS for path in sorted(root.glob("*/LC_MESSAGES/*.po"))]
TAG = re.compile(r"</?[a-z][^>]*>")
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[.\d]*[sdf%]|\{\w+\}")

parametrize_catalogs = pytest.mark.parametrize(
    "path", CATALOG_PATHS, ids=lambda path: "/".join(path.parts[-4:-2])
)


def read_catalog(path):
    with path.open("rb") as file:
        return read_po(file)


def list_forms(value):
    return [value] if isinstance(value, str) else list(value)


@parametrize_catalogs
def test_the_compiled_catalog_matches_its_source(path):
    """`python scripts/update_translations.py` compiles it."""
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    expected = {}
    for message in read_catalog(path):
        if message.id and not message.fuzzy and list_forms(message.string)[0]:
            key = (f"{message.context}\x04" if message.context else "") + list_forms(message.id)[0]
            for index, form in enumerate(list_forms(message.string)):
                expected[(key, index) if message.pluralizable else key] = form

    assert {key: form for key, form in compiled.items() if key} == expected


@parametrize_catalogs
def test_every_entry_is_translated_with_its_placeholders_and_markup_and_marked_as_model_made(path):
    catalog = read_catalog(path)
    messages = [message for message in catalog if message.id]

    assert "Model-made" in catalog.header_comment and messages
    for message in messages:
        source = list_forms(message.id)[-1]
        for index, form in enumerate(list_forms(message.string)):
            assert form and not message.fuzzy, source
            assert sorted(TAG.findall(form)) == sorted(TAG.findall(source)), source
            mismatches = set(PLACEHOLDER.findall(form)) ^ set(PLACEHOLDER.findall(source))
            # The Arabic forms for zero, one and two express the count without a numeral.
            may_omit_count = message.pluralizable and catalog.locale.language == "ar" and index < 3
            assert mismatches <= ({"%(count)s"} if may_omit_count else set()), source


def test_every_language_has_a_catalog_with_the_same_entries():
    paths = [settings.LOCALE_PATHS[0] / code / "LC_MESSAGES" / "django.po" for code in LANGUAGE_CODES]

    assert len({frozenset((entry.context, entry.id) for entry in read_catalog(path)) for path in paths}) == 1


@pytest.mark.parametrize("code", LANGUAGE_CODES)
@pytest.mark.parametrize("passwords", [("", ""), ("12345", "12345"), ("one", "two")])
def test_the_messages_of_django_password_forms_are_translated(code, passwords):
    def collect_messages(language_code):
        with translation.override(language_code):
            data = {"new_password1": passwords[0], "new_password2": passwords[1]}
            form = SetPasswordForm(User(username="12345"), data)
            errors = [error for field_errors in form.errors.values() for error in field_errors]
            assert errors
            return {*errors, *(str(field.label) for field in form), *password_validators_help_texts()}

    assert collect_messages(code) & collect_messages("en") == set()


@pytest.mark.parametrize(
    ("parameters", "expected_message"),
    [
        ({"q": "a" * 1001}, "La requête compte 1\xa0001 caractères, et la limite est de 1\xa0000."),
        ({"q": "a " * 65}, "La requête compte 65 termes, et la limite est de 64."),
        ({"q": "roob", "date_from": "mai"}, "saisissez une date comme 1978"),
    ],
)
def test_an_invalid_search_is_explained_in_the_page_language(archive, client, parameters, expected_message):
    response = client.get("/fr/search/", parameters)

    assert response.status_code == 400 and expected_message in response.text


def test_an_invalid_search_within_a_recording_is_explained_in_the_page_language(archive, client):
    response = client.get(f"/fr{create_recording('roob').get_absolute_url()}", {"q": "a " * 65})

    assert response.status_code == 400 and "La requête compte 65 termes" in response.text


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
