"""Checks every public page with axe-core, in two settings that differ in theme, direction and width."""

import pytest

from ingest.administration.site_settings import update_site_settings
from ingest.models import Access, Recording
from ingest.retrieval.indexing import drain_outbox
from ingest.transcripts.redactions import add_redaction
from portal.demo.loading import load_samples
from tests.ingest.factories import build_segment, create_recording
from tests.portal.browser.accessibility import assert_accessible
from tests.portal.tones import attach_audio

pytestmark = pytest.mark.browser


@pytest.fixture
def paths(portal_url, tiny_model):
    load_samples()
    update_site_settings(None, institution_name="National Sound Archive", about_text="About the archive.")
    segments = build_segment("roob badan", confidence=0.4), build_segment("sir", 10)
    machine = attach_audio(attach_audio(create_recording(*segments, transcript_status="machine")))
    add_redaction(machine, 9, 11, "")
    restricted = create_recording("roob", access=Access.CATALOG_ONLY)
    drain_outbox()
    url, undigitized_url = (
        Recording.objects.get(identifier=f"DEMO-0{index}").get_absolute_url() for index in (1, 8)
    )
    return [
        *("/", "/about/", "/browse/", "/browse/place/", "/browse/place/?name=Djibouti", "/missing/"),
        *("/search/", "/search/?q=roob", f"/search/?q={'a' * 200}+b&language=so", "/search/?date_to=x"),
        *(undigitized_url, restricted.get_absolute_url(), f"{machine.get_absolute_url()}?q=roob"),
        *(f"{url}share/?t=1,5", f"{url}suggest/", f"{url}embed/", f"{url}?q=geel"),
    ]


@pytest.mark.parametrize(("prefix", "width", "color_scheme"), [("", 1280, "light"), ("/ar", 360, "dark")])
def test_pages_have_no_violation_and_fit_the_screen(open_page, paths, prefix, width, color_scheme):
    page = open_page(viewport={"width": width, "height": 800}, color_scheme=color_scheme)

    for path in paths:
        page.goto(prefix + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator("html").get_attribute("dir") == ("rtl" if prefix else "ltr")
        assert_accessible(page)

    page.locator(".shortcuts summary").click()
    page.locator(".hit-link").first.click()
    page.evaluate("scrollTo(0, 0)")
    assert_accessible(page)
    page.locator("a[data-dialog]").first.click()
    page.locator("#share-link").wait_for()
    assert_accessible(page)


def test_the_tab_key_reaches_every_control_and_the_player_never_hides_it(page, paths):
    script = """() => {
        const element = document.activeElement;
        element.dataset.visited = "";
        const {left, top} = element.getClientRects()[0];
        const player = document.elementFromPoint(left + 4, top + 4)?.closest(".player");
        return player && !player.contains(element) ? element.outerHTML : null;
    }"""
    controls = ":is(a[href], button, input, select, summary):visible"

    for path in ("/search/?q=Djibouti", paths[-1]):
        page.goto(path)
        for _index in range(page.locator(controls).count()):
            page.keyboard.press("Tab")
            assert page.evaluate(script) is None
        assert page.locator(f"{controls}:not([data-visited])").all_inner_texts() == []


def test_the_language_links_keep_the_page_and_browsing_leads_to_a_recording(page, paths):
    page.goto("/browse/place/?name=Dikhil")

    page.get_by_role("link", name="Français").click()
    page.get_by_role("link", name="Wareysi").click()

    page.get_by_role("heading", name="Transcription", exact=True).wait_for()
    assert "/fr/recordings/" in page.url
