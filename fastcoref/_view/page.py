"""One self-contained page, from the template, the style sheet, the scripts and the documents."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template
from typing import Any

from fastcoref._view.content import content_of
from fastcoref._view.shown import Shown
from fastcoref.errors import InputError

NOTEBOOK_CHARACTERS = 200_000  # a notebook saves what it shows, and nobody asked for this page
_SCRIPTS = ("text.js", "entities.js", "evidence.js", "page.js")


def page_of(contents: Sequence[dict[str, Any]], notes: Sequence[str] = ()) -> str:
    style = _asset("page.css")
    script = "\n".join(['"use strict";', *map(_asset, _SCRIPTS)])
    data = json.dumps({"documents": contents, "notes": notes}, separators=(",", ":"))
    return Template(_asset("page.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        data=data.replace("<", "\\u003c"),  # only "<" can end a script element or open a comment in it
    )


def frame_of(result: Shown) -> str | None:
    """The page in a sandbox, so that it shares no style or script with a notebook."""
    if len(result.layout.text) > NOTEBOOK_CHARACTERS:
        return None
    try:
        page = page_of([content_of(result)])
    except InputError as error:
        page = page_of([content_of(result, gold=False)], [str(error)])
    height = min(640, 420 + len(result.layout.text) // 4)
    return (
        f'<iframe title="Coreference" sandbox="allow-scripts" width="100%" height="{height}" '
        f'style="border:1px solid #8886;border-radius:6px" srcdoc="{html.escape(page)}"></iframe>'
    )


def _asset(name: str) -> str:
    return files("fastcoref._view").joinpath(name).read_text(encoding="utf-8")


def _hash(source: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
