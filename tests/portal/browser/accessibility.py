"""Checks a page against WCAG 2.2 AA with axe-core."""

WCAG_TAGS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def assert_accessible(page):
    """Check the page as it is now: open a dialog or a disclosure first to cover its content."""
    from axe_playwright_python.sync_playwright import Axe

    options = {"runOnly": WCAG_TAGS, "resultTypes": ["violations"], "preload": False}
    results = Axe().run(page, options=options)
    assert results.violations_count == 0, f"{page.url}\n{results.generate_report()}"
