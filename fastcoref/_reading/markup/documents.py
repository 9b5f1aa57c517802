"""Reads Markdown or HTML. Both end as a tree of HTML."""

import re
from bisect import bisect_left
from operator import itemgetter
from urllib.parse import unquote

from fastcoref._core.markup.markdown import Rendering
from fastcoref._core.markup.runs import prose_pieces
from fastcoref._core.markup.source import Source
from fastcoref._core.markup.tree import Walk, walk_of
from fastcoref._document import Span
from fastcoref._layout import Heading, Markup
from fastcoref._reading.markup.front_matter import front_matter
from fastcoref._reading.prose import Prose

_LONE_RETURN = re.compile(r"\r(?!\n)")
_FRAGMENT = re.compile(r"#([\w%.-]+)")
_NOT_IN_SLUG = re.compile(r"[\W_]+")


def walked(text: str, language: str, *, for_passages: bool) -> tuple[Walk, Markup]:
    if language == "html":
        start = int(text.startswith("\ufeff"))
        (source := Source()).add_html(start, text[start:])
        return walk_of(source, for_passages=for_passages), Markup(language)
    text = _LONE_RETURN.sub("\n", text) if "\r" in text else text
    body_start, title = front_matter(text)
    rendering = Rendering(text, body_start, all_tags=for_passages)
    walk = walk_of(rendering.source, for_passages=for_passages)
    walk.title = title or walk.title
    frozen = sorted([*rendering.frozen, *_linked_headings(text, walk)])
    return walk, Markup(language, tuple(frozen), tuple(rendering.raw_html))


def prose_and_markup(text: str, language: str) -> tuple[Prose, Markup]:
    walk, markup = walked(text, language, for_passages=False)
    pieces, code = prose_pieces(walk.runs)
    return Prose.of(pieces), markup._replace(code=code, headings=tuple(map(Heading._make, walk.headings)))


def _linked_headings(text: str, walk: Walk) -> list[Span]:
    """Those whose anchors the text names. Renderers differ in all of an anchor but its letters."""
    if not (anchors := {_slug(unquote(own)) for own in _FRAGMENT.findall(text)} if walk.headings else None):
        return []
    anchors |= {own.rstrip("0123456789") for own in anchors}  # a repeated heading gets a number

    def title(start: int, end: int) -> str:
        first, last = (bisect_left(walk.runs, own, key=itemgetter(0)) for own in (start, end))
        return "".join(run[2] for run in walk.runs[first:last])

    return [(start, end) for start, end, _ in walk.headings if _slug(title(start, end)) in anchors]


def _slug(title: str) -> str:
    return _NOT_IN_SLUG.sub("", title).casefold()
