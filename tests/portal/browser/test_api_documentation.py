import pytest

from tests.ingest.factories import create_recording
from tests.portal.browser.accessibility import assert_accessible

pytestmark = pytest.mark.browser


def test_a_token_from_the_staff_page_works_in_the_interactive_documentation(open_page, log_in, portal_url):
    from playwright.sync_api import expect

    create_recording(title="Qarsoodi", access="private")
    staff_page, page = open_page(), open_page()
    log_in(staff_page)
    staff_page.goto("/staff/tokens/")
    staff_page.get_by_label("Name").fill("Harvester")
    staff_page.get_by_role("button", name="Create a token").click()
    secret = staff_page.input_value("#secret")
    assert_accessible(staff_page)

    urls = []
    page.on("request", lambda request: urls.append(request.url))
    page.goto("/api/v1/docs/")
    page.get_by_role("button", name="Authorize", exact=True).click()
    page.locator(".auth-container input").fill(secret)
    page.keyboard.press("Enter")
    page.locator(".btn-done").click()
    page.get_by_text("List the recordings, or their changes").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table")).to_contain_text("Qarsoodi")
    assert all(url.startswith((portal_url, "data:", "blob:")) for url in urls)
