"""The OAI-PMH base URL."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods
from lxml import etree

from ingest.modifications import get_datestamp
from portal.api.throttling import consume_request_limit
from portal.cors import allow_anonymous_reads
from portal.oai.arguments import ProtocolError, parse_arguments
from portal.oai.formats import SCHEMA_LOCATION
from portal.oai.verbs import NAMESPACE, VERB_HANDLERS, add_element, format_datestamp
from portal.public_urls import PublicUrls

SCHEMA_URL = "http://www.openarchives.org/OAI/2.0/OAI-PMH.xsd"


@csrf_exempt  # The protocol allows POST, which only reads.
@allow_anonymous_reads
@require_http_methods(["GET", "HEAD", "POST"])
def answer_request(request: HttpRequest) -> HttpResponse:
    if delay := consume_request_limit(request):
        # The protocol's flow control uses 503, which harvesters retry.
        return HttpResponse("Too many requests.", "text/plain", 503, headers={"Retry-After": str(delay)})
    urls = PublicUrls(request)
    root = etree.Element(f"{{{NAMESPACE}}}OAI-PMH", nsmap={None: NAMESPACE})  # type: ignore[dict-item]
    root.set(SCHEMA_LOCATION, f"{NAMESPACE} {SCHEMA_URL}")
    # It is taken before any query, because a harvester sends it as the next `from`.
    add_element(root, "responseDate", format_datestamp(get_datestamp()))
    request_element = add_element(root, "request", urls.build_url("oai"))
    try:
        arguments = parse_arguments(request.POST if request.method == "POST" else request.GET)
        request_element.attrib.update(list(arguments.items()))
        VERB_HANDLERS[arguments["verb"]](add_element(root, arguments["verb"]), arguments, urls)
    except ProtocolError as error:
        del root[2:]
        if error.code == "badArgument":
            request_element.attrib.clear()
        add_element(root, "error", str(error), code=error.code)
    content = etree.tostring(root, encoding="UTF-8", xml_declaration=True)
    return HttpResponse(content, "text/xml; charset=utf-8")
