"""A real television clip through the shipped model, the command, the API and the page."""

import json

import httpx
import pytest

from tests.portal.browser.playback import click_and_measure_start
from tests.portal.processes import run_raadi, serve_portal

pytestmark = [pytest.mark.browser, pytest.mark.real_model]


@pytest.fixture(scope="module")
def home_directory(shared_directory, encoder_graph_path, tmp_path_factory):
    clip_directory = shared_directory / "data" / "speech" / "somali-tv"
    home_directory = tmp_path_factory.mktemp("home")
    run_raadi(home_directory, "ingest", clip_directory, "--language", "so", "--publish")
    return home_directory


@pytest.fixture(scope="module")
def url(home_directory):
    with serve_portal(home_directory) as (_, url):
        yield url


@pytest.mark.parametrize("word", ["ramadaan", "muslimiinta"])
def test_a_spoken_word_is_found_and_plays_from_just_before_it(home_directory, url, page, word):
    command_response = json.loads(run_raadi(home_directory, "search", word, "--json"))
    api_response = httpx.get(f"{url}/api/v1/search/", params={"q": word}, trust_env=False, timeout=60).json()
    assert command_response["count"] == 1
    assert api_response["results"] == command_response["results"]
    hit = api_response["results"][0]["hits"][0]

    page.goto(f"{url}/search/?q={word}")
    link = page.locator(".hit-link").first
    start = click_and_measure_start(page, link)

    assert link.locator("mark").inner_text() == hit["text"]
    assert start == pytest.approx(max(hit["start"] - 1, 0), abs=0.05)
