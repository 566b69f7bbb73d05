"""A segmented dialogue as an HTTP response."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from languages.arabic.segmentation.dialogue import Dialogue
from languages.arabic.segmentation.json_output import write_json
from languages.arabic.segmentation.text_output import write_conllu

DOWNLOAD_FORMATS = {
    "json": (write_json, "application/json"),
    "conllu": (write_conllu, "text/plain; charset=utf-8"),
}


def build_response(dialogue: Dialogue, format_name: str, *, is_attachment: bool) -> HttpResponse:
    write, content_type = DOWNLOAD_FORMATS[format_name]
    disposition = content_disposition_header(is_attachment, f"dialogue.{format_name}")
    return HttpResponse(write(dialogue), content_type, headers={"Content-Disposition": disposition})
