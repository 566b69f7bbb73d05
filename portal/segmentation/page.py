"""The page that shows each stage of segmentation."""

import re
from itertools import islice
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from languages.arabic.segmentation.options import MAX_HTTP_WORD_COUNT, METHODS
from portal.pages.lookup import get_playable_recording
from portal.segmentation.downloads import build_response
from portal.segmentation.examples import EXAMPLES
from portal.segmentation.forms import SegmentationForm
from portal.segmentation.layout import lay_out_stages
from portal.segmentation.recordings import format_dialogue, list_arabic_recordings
from portal.segmentation.throttling import consume_segmentation_limit

# Each word is drawn eight times, so a longer text is shown only in part. Downloads have all of it.
MAX_SHOWN_WORD_COUNT = 500


# The form changes no state and its result depends only on the text, so visitors need no cookie.
@csrf_exempt
@require_http_methods(["GET", "HEAD", "POST"])
def show_segmentation(request: HttpRequest) -> HttpResponse:
    from languages.arabic.segmentation.model_files import load_segmenter
    from languages.arabic.segmentation.segmenter import InputTooLargeError, check_size

    context: dict[str, Any] = {"examples": {name: title for name, (title, _text) in EXAMPLES.items()}}
    form = SegmentationForm(
        request.POST if request.method == "POST" else _load_selected_text(request, context)
    )
    context |= {"form": form, "recordings": list_arabic_recordings(request)}
    if not form.is_valid():
        return render(request, "segmentation/page.html", context, status=400 if form.is_bound else 200)
    text, method = form.cleaned_data["text"].replace("\r\n", "\n"), form.cleaned_data["method"]
    if retry_delay := consume_segmentation_limit(request, text):
        form.add_error("text", _("Too many requests. Try again in a minute."))
        response = render(request, "segmentation/page.html", context, status=429)
        response["Retry-After"] = str(retry_delay)
        return response
    try:
        check_size(text, MAX_HTTP_WORD_COUNT)
    except InputTooLargeError:
        message = _("The text is too long. The limit is %(count)s words, separated by spaces.")
        form.add_error("text", message % {"count": MAX_HTTP_WORD_COUNT})
        return render(request, "segmentation/page.html", context, status=413)
    if format_name := form.cleaned_data["download"]:
        return build_response(load_segmenter().segment_text(text, method), format_name, is_attachment=True)
    shown_text = _keep_first_words(text, MAX_SHOWN_WORD_COUNT)
    context["shown_word_count"] = MAX_SHOWN_WORD_COUNT if shown_text != text else None
    context |= lay_out_stages(load_segmenter().compare_methods(shown_text, METHODS), method)
    return render(request, "segmentation/page.html", context)


def _load_selected_text(request: HttpRequest, context: dict[str, Any]) -> dict[str, str] | None:
    """Return the form data of the recording or the example that the URL selects, and note it in `context`."""
    if public_id := request.GET.get("recording"):
        context["recording"] = recording = get_playable_recording(request, public_id)
        complete_text = format_dialogue(recording)
        text = _keep_first_words(complete_text, MAX_HTTP_WORD_COUNT)
        context["loaded_word_count"] = MAX_HTTP_WORD_COUNT if text != complete_text else None
        return {"text": text} if text else None
    name = request.GET.get("example", "")
    context["example_name"] = name = name if name in EXAMPLES else "hotel"
    return {"text": EXAMPLES[name][1]}


def _keep_first_words(text: str, word_count: int) -> str:
    next_word = next(islice(re.finditer(r"\S+", text), word_count, None), None)
    return text[: next_word.start()].rstrip() if next_word else text
