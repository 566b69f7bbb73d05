import pytest

from tests.ingest.factories import create_recording
from tests.portal.browser.accessibility import assert_accessible

pytestmark = pytest.mark.browser


@pytest.mark.parametrize(("prefix", "width", "color_scheme"), [("", 1280, "light"), ("/ar", 360, "dark")])
def test_page_has_no_violation_and_fits_the_screen(open_page, prefix, width, color_scheme):
    create_recording("وصل الوزير", language="ar")
    page = open_page(viewport={"width": width, "height": 800}, color_scheme=color_scheme)
    page.goto(f"{prefix}/segment/")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_pointing_at_a_dispersed_unit_highlights_both_parts(page):
    page.goto("/segment/?example=paper")
    page.locator("[data-unit].dispersed").last.hover()
    assert page.locator(".bracket.active").count() == 2


def test_form_and_download_work_without_javascript(open_page):
    page = open_page(java_script_enabled=False)
    page.goto("/segment/")
    page.get_by_label("Dialogue", exact=True).fill("زرت تونس ورجعت إلى بيتي")
    page.get_by_role("button", name="Segment").click()
    page.wait_for_url("**/segment/#results")
    assert page.locator("[data-unit]").all_inner_texts() == ["زرت تونس", "ورجعت إلى بيتي"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CoNLL-U").click()
    assert "# text = زرت تونس ورجعت إلى بيتي" in download.value.path().read_text(encoding="utf-8")
