"""Follows links as a visitor without JavaScript does."""

import lxml.html


def parse_page(response):
    return lxml.html.fromstring(response.text)


def follow_link(client, response, label):
    """Request the first link of the page whose accessible name starts with `label`."""
    for link in parse_page(response).iter("a"):
        if " ".join(link.get("aria-label", link.text_content()).split()).startswith(label):
            url = link.get("href")
            return client.get(response.request["PATH_INFO"] + url if url.startswith("?") else url)
    raise AssertionError(f"no link has label={label!r}")


def list_texts(response, xpath):
    return [" ".join(element.text_content().split()) for element in parse_page(response).xpath(xpath)]
