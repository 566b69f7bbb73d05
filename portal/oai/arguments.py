"""Validates the arguments of an OAI-PMH request, and encodes resumption tokens."""

import datetime
import re
from collections.abc import Mapping
from typing import NamedTuple

from django.http import QueryDict

from ingest.retrieval.harvesting import Selection

TOKEN = "resumptionToken"
LIST_ARGUMENTS = ("metadataPrefix", "from", "until", "set")
# The required and the optional arguments of each verb.
VERB_ARGUMENTS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "GetRecord": (("identifier", "metadataPrefix"), ()),
    "Identify": ((), ()),
    "ListIdentifiers": (LIST_ARGUMENTS[:1], (*LIST_ARGUMENTS[1:], TOKEN)),
    "ListMetadataFormats": ((), ("identifier",)),
    "ListRecords": (LIST_ARGUMENTS[:1], (*LIST_ARGUMENTS[1:], TOKEN)),
    "ListSets": ((), (TOKEN,)),
}
NAME_SYNTAX = r"[A-Za-z0-9\-_.!~*'()]+"
DATESTAMP_SYNTAX = r"\d{4}-\d\d-\d\d(T([01]\d|2[0-3]):\d\d:\d\dZ)?"
# A response repeats its arguments, so each must be valid in the response schema.
ARGUMENT_SYNTAX = {
    "identifier": r"([\w\-.!~*'();/?:@&=+$,]|%[0-9A-Fa-f]{2})+",
    "metadataPrefix": NAME_SYNTAX,
    "from": DATESTAMP_SYNTAX,
    "until": DATESTAMP_SYNTAX,
    "set": f"{NAME_SYNTAX}(:{NAME_SYNTAX})*",
    TOKEN: r"[ -~]+",
}
MAX_ARGUMENT_LENGTH = 1000
POSITION_SYNTAX = re.compile(r"(.+),(\w+),(\d{1,9})", re.ASCII)


class ProtocolError(Exception):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class ListRequest(NamedTuple):
    arguments: Mapping[str, str]
    selection: Selection
    after_id: str = ""
    cursor: int = 0  # The number of records in earlier responses.


def parse_arguments(parameters: QueryDict) -> dict[str, str]:
    """Return the arguments, "verb" included. Raise ProtocolError with badVerb or badArgument."""
    verbs = parameters.getlist("verb")
    if len(verbs) != 1 or verbs[0] not in VERB_ARGUMENTS:
        raise ProtocolError("badVerb", f"verb must be given once, as one of {', '.join(VERB_ARGUMENTS)}")
    required_names, optional_names = VERB_ARGUMENTS[verbs[0]]
    arguments = {}
    for name, values in parameters.lists():
        if name == "verb":
            continue
        if name not in required_names + optional_names:
            raise ProtocolError("badArgument", f"{verbs[0]} has no argument {name[:50]!a}")
        if len(values) > 1:
            raise ProtocolError("badArgument", f"{name} is repeated")
        arguments[name] = _validate_value(name, values[0])
    if TOKEN in arguments:
        if len(arguments) > 1:
            raise ProtocolError("badArgument", f"{TOKEN} excludes every other argument")
    elif missing_names := [name for name in required_names if name not in arguments]:
        raise ProtocolError("badArgument", f"{verbs[0]} requires {' and '.join(missing_names)}")
    return {"verb": verbs[0], **arguments}


def parse_list_request(arguments: Mapping[str, str]) -> ListRequest:
    if TOKEN not in arguments:
        return ListRequest(arguments, _parse_selection(arguments))
    error = ProtocolError("badResumptionToken", f"{TOKEN} was not issued by this repository")
    if not (match := POSITION_SYNTAX.fullmatch(arguments[TOKEN])):
        raise error
    try:
        pairs = zip(LIST_ARGUMENTS, match[1].split(","), strict=True)
        decoded = {
            name: _validate_value(name, value) for name, value in pairs if value or name == "metadataPrefix"
        }
        return ListRequest(decoded, _parse_selection(decoded), match[2], int(match[3]))
    except (ProtocolError, ValueError):
        raise error from None


def encode_token(arguments: Mapping[str, str], after_id: str, cursor: int) -> str:
    """A token holds its whole request, so it never expires and survives a restart."""
    return ",".join([*(arguments.get(name, "") for name in LIST_ARGUMENTS), after_id, str(cursor)])


def _validate_value(name: str, value: str) -> str:
    if len(value) > MAX_ARGUMENT_LENGTH or not re.fullmatch(ARGUMENT_SYNTAX[name], value, re.ASCII):
        raise ProtocolError("badArgument", f"{name}={value[:50]!a} has an illegal syntax")
    return value


def _parse_selection(arguments: Mapping[str, str]) -> Selection:
    start_time = _parse_datestamp(arguments, "from", "T00:00:00Z")
    end_time = _parse_datestamp(arguments, "until", "T23:59:59Z")
    if start_time and end_time:
        if len(arguments["from"]) != len(arguments["until"]):
            raise ProtocolError("badArgument", "from and until must have the same granularity")
        if start_time > end_time:
            raise ProtocolError("badArgument", "from must not be later than until")
    return Selection(start_time, end_time, arguments.get("set"))


def _parse_datestamp(arguments: Mapping[str, str], name: str, default_time: str) -> datetime.datetime | None:
    if not (text := arguments.get(name)):
        return None
    try:
        return datetime.datetime.fromisoformat(text if "T" in text else text + default_time)
    except ValueError:
        raise ProtocolError("badArgument", f"{name}={text!r} is not a valid time") from None
