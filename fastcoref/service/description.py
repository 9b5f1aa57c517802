"""The OpenAPI description. The parameters are those that `query` reads."""

from typing import Any

from fastcoref._version import __version__
from fastcoref.service.answering import MOST_RECORDS
from fastcoref.service.query import OF_ROUTE

Schema = dict[str, Any]

_STRING, _INTEGER = {"type": "string"}, {"type": "integer"}


def _array(items: Schema, **keywords: object) -> Schema:
    return {"type": "array", "items": items, **keywords}


def _object(*required: str, **properties: Schema) -> Schema:
    return {"type": "object", "required": required, "properties": properties}


def _named(name: str) -> Schema:
    return {"$ref": f"#/components/schemas/{name}"}


def _content(media_type: str, schema: Schema) -> Schema:
    return {"content": {media_type: {"schema": schema}}}


_SPAN = _array(_INTEGER, minItems=2, maxItems=2, description="A start and an end.")
_REWRITTEN = {
    "text": _STRING,
    "resolved_text": _STRING,
    "plain_text": _STRING,
    "unresolved": _array(_SPAN),
    "names": {"type": "object", "additionalProperties": {"type": "number"}},
}
_SCHEMAS = {
    "Record": _object(text=_STRING, sentences=_array(_array(_STRING)))
    | {"description": "A text or its tokens, with any hints. Other fields come back as they were."},
    "Resolved": _object(
        clusters=_array(_array(_SPAN)),
        mentions=_array(_object()),
        quotations=_array(_object()),
        error=_STRING,
        **_REWRITTEN,
    )
    | {"description": "Spans count characters, end exclusive, or tokens, end inclusive."},
    "Chat": _object("messages", messages=_array(_object("role", role=_STRING, content={}), minItems=1)),
    "FollowUp": _object(*_REWRITTEN, **_REWRITTEN),
    "Refusal": _object("error", error=_STRING),
}
_JSON, _HTML = "application/json", _content("text/html", _STRING)
_RECORDS = {"oneOf": [_named("Record"), _array(_named("Record"), maxItems=MOST_RECORDS)]}
# Each route's name, summary, answer and body.
_OPERATIONS: dict[str, tuple[str, str, Schema, Schema | None]] = {
    "/resolve": (
        "resolve",
        "Find the clusters of a record, or of an array of them.",
        _content(_JSON, {"oneOf": [_named("Resolved"), _array(_named("Resolved"))]}),
        _content(_JSON, _RECORDS),
    ),
    "/follow-up": (
        "followUp",
        "Rewrite a chat's last message to stand alone.",
        _content(_JSON, _named("FollowUp")),
        _content(_JSON, _named("Chat")),
    ),
    "/view": (
        "view",
        "A page that shows a text's clusters.",
        _HTML,
        _content("application/x-www-form-urlencoded", _object(text=_STRING)),
    ),
    "/": ("form", "A page where one pastes text.", _HTML, None),
    "/health": ("health", "A sign of life.", _content(_JSON, _object(status=_STRING, version=_STRING)), None),
    "/metrics": ("metrics", "Metrics for Prometheus.", _content("text/plain", _STRING), None),
    "/openapi.json": ("openapi", "This description.", _content(_JSON, _object()), None),
}
_REFUSALS = {
    "400": "A bad parameter or body.",
    "408": "The body took too long to arrive.",
    "413": "The body or the answer is too long.",
    "500": "The worker died.",
    "503": "The queue is full, or the service is stopping.",
}


def _path(route: str) -> Schema:
    name, summary, answer, body = _OPERATIONS[route]
    responses = {"200": {"description": "The answer.", **answer}}
    operation = {"operationId": name, "summary": summary, "responses": responses}
    if body is None:
        return {"get": operation}
    for status, cause in _REFUSALS.items():
        responses[status] = {"description": cause, **_content(_JSON, _named("Refusal"))}
    parameters = [
        {"name": name, "in": "query", "description": meaning, "schema": kind.schema}
        for name, (kind, meaning) in OF_ROUTE[route].items()
    ]
    return {"post": operation | {"parameters": parameters, "requestBody": {"required": True, **body}}}


def description() -> Schema:
    return {
        "openapi": "3.1.0",
        "info": {"title": "fastcoref", "summary": "English coreference resolution", "version": __version__},
        "paths": {route: _path(route) for route in _OPERATIONS},
        "components": {"schemas": _SCHEMAS},
    }
