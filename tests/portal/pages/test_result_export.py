import csv
import io

import pytest

from ingest.retrieval.indexing import drain_outbox
from portal.rate_limiting import RateLimit
from tests.ingest.factories import create_recording
from tests.portal.pages.links import follow_link

pytestmark = pytest.mark.usefixtures("archive")


def read_rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_every_hit_of_the_filtered_search_is_a_row_and_no_cell_is_a_formula(client):
    recording = create_recording(*["xalay roob"] * 25, title="=1+1", collection="Wararka")
    create_recording("abaar", title="Roob", collection="Wararka")
    create_recording("roob", collection="Suugaan")
    drain_outbox()

    rows = read_rows(follow_link(client, client.get("/search/?q=roob&collection=Wararka"), "Export"))

    hit_rows = [row for row in rows if row["text"]]
    assert [row["start"] for row in hit_rows] == [f"{10 * index + 0.5:.2f}" for index in range(25)]
    assert hit_rows[0]["url"] == f"http://testserver{recording.get_absolute_url()}?t=0.50"
    assert {(row["title"], row["hit_count"]) for row in rows} == {("'=1+1", "25"), ("Roob", "0")}


def test_a_large_export_keeps_whole_recordings_and_its_name_says_how_many(client, monkeypatch):
    monkeypatch.setattr("portal.pages.result_export.MAX_ROW_COUNT", 5)
    for _index in range(3):
        create_recording("roob", "roob")
    drain_outbox()

    response = client.get("/search/results.csv?q=roob")

    assert len(read_rows(response)) == 4
    assert response["Content-Disposition"] == 'attachment; filename="results-first-2-of-3.csv"'


def test_invalid_and_excess_exports_are_refused(client, monkeypatch):
    monkeypatch.setattr("portal.pages.result_export.EXPORT_LIMIT", RateLimit("result_export", 1, 600))

    status_codes = [client.get(f"/search/results.csv?{query}").status_code for query in ("page=x", "", "")]

    assert status_codes == [400, 200, 429]
