import pytest

from ingest.description.cataloging import create_recordings, read_metadata
from ingest.description.metadata import Metadata, Person
from ingest.models import Recording
from tests.portal.browser.accessibility import assert_accessible

pytestmark = pytest.mark.browser

CATALOG = """Fonds sonore, inventaire

Cote;Titre;Titre (arabe);Date;Voix;Genre;Accès;Étagère
K7-0412;Gabay abaarta;قصيدة الجفاف;vers 1977;Cali;gabay;public;12
K7-0413;Warka;نشرة الأخبار;03/04/1978;Aamina;journal;public;12
K7-0414;Heesta badda;أغنية البحر;années 1980;Hodan;hees;privé;13
K7-0415;Sheeko;;mars 1981;Cumar;conte;public;13
"""


def test_a_librarian_corrects_the_mapping_and_imports(page, log_in, tmp_path):
    from playwright.sync_api import expect

    create_recordings([Metadata("K7-0415", "Sheeko")], None)
    (tmp_path / "fonds.csv").write_text(CATALOG, encoding="utf-8")
    log_in(page)
    page.goto("/staff/catalog/")
    page.get_by_label("Catalog file").set_input_files(tmp_path / "fonds.csv")
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_text("is ambiguous")).to_be_visible()
    assert_accessible(page)

    page.get_by_label("Voix").select_option(label="Performer")
    page.get_by_label("Dates such as").select_option("day first")
    page.get_by_role("button", name="Update the preview").click()
    page.get_by_role("button", name="Import 4 rows").click()

    expect(page.get_by_role("heading", name="Catalog imported")).to_be_visible()
    metadata = read_metadata(Recording.objects.get(identifier="K7-0413"))
    assert (metadata.date, metadata.people) == ("1978-04-03", (Person("Aamina", "performer"),))
