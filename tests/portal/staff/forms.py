"""Submits the forms of a rendered page as a browser would."""

from urllib.parse import urljoin

import lxml.html


def submit_form(client, response, button_text, **changes):
    """Press the button with `button_text`, after replacing the fields in `changes`. "__" stands for "-"."""
    page = lxml.html.fromstring(response.text)
    button = page.xpath("//main//button[normalize-space() = $text]", text=button_text)[0]
    form = next(button.iterancestors("form"))
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value)
    if button.get("name"):
        fields[button.get("name")] = button.get("value", "")
    fields |= {name.replace("__", "-"): value for name, value in changes.items()}
    url = urljoin(response.wsgi_request.get_full_path(), button.get("formaction") or form.action)
    return getattr(client, form.method.lower())(url, fields, follow=True)
