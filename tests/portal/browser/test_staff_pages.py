import pytest

from ingest.administration.accounts import get_setup_token
from ingest.description.cataloging import read_metadata
from ingest.models import Role, User
from portal.staff.login import build_password_path
from tests.ingest.factories import create_recording
from tests.portal.access.sample_archive import build_archive, list_urls
from tests.portal.browser.accessibility import assert_accessible

pytestmark = pytest.mark.browser

PHONE = {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark"}


def list_staff_paths(page, sample):
    """Return the path of each staff route that answers with a whole page."""
    urls = list_urls(sample, {"granted": sample.recordings["granted"]})
    responses = {
        url: page.request.get(url, max_redirects=0)
        for name, _route, _state, url in urls
        if name.startswith("staff:") or name == "request_access"
    }
    return [
        url for url, item in responses.items() if item.ok and item.body().lstrip().startswith(b"<!DOCTYPE")
    ]


@pytest.mark.parametrize(("prefix", "direction", "options"), [("", "ltr", {}), ("/ar", "rtl", PHONE)])
def test_every_staff_page_is_accessible_and_fits_the_viewport(open_page, log_in, prefix, direction, options):
    page, failures = open_page(**options), []

    def check_page():
        try:
            assert page.evaluate("getComputedStyle(document.body).direction") == direction
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "scrolls sideways"
            assert_accessible(page)
        except AssertionError as error:
            failures.append(f"{page.url}: {error}")

    page.goto(f"{prefix}/staff/setup/{get_setup_token()}/")
    check_page()
    sample = build_archive()
    log_in(page, Role.ADMINISTRATOR).assigned_recordings.add(sample.recordings["private"])
    paths = list_staff_paths(page, sample)
    assert len(paths) > 25
    deleted_path = f"/staff/recordings/{sample.recordings['deleted'].public_id}/"
    for path in [build_password_path(User.objects.get(username="colleague")), deleted_path, *paths]:
        page.goto(prefix + path)
        check_page()
    page.goto(f"{prefix}/staff/recordings/")
    page.check("[data-select-all]")
    with page.expect_navigation():
        page.click("button[value=access]")
    check_page()

    assert not failures, "\n".join(failures)


def test_metadata_form_completes_names_and_adds_and_removes_rows(page, log_in):
    create_recording(subjects=["Abaarta"])
    recording = create_recording(subjects=["Geel", "Roob"])
    log_in(page)
    page.goto(f"/staff/recordings/{recording.public_id}/")
    subjects = page.get_by_role("group", name="Subjects")

    subjects.get_by_role("button", name="Remove").first.click()
    subjects.get_by_role("button", name="Add another").click()
    page.keyboard.type("abaa")
    page.wait_for_selector("#subject-names [value=Abaarta]:only-child", state="attached")
    page.keyboard.type("r")
    with page.expect_navigation():
        page.keyboard.press("Enter")

    assert read_metadata(recording).subjects == ("Roob", "abaar")
