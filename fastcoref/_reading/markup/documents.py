"""Reads Markdown or HTML. Both end as a tree of HTML."""

from fastcoref._layout import Markup
from fastcoref._reading.markup.html import Walk, walk_of
from fastcoref._reading.markup.markdown import Rendering, linked_headings
from fastcoref._reading.markup.runs import prose_of
from fastcoref._reading.markup.source import Source
from fastcoref._reading.prose import Prose


def walked(text: str, language: str, *, for_passages: bool) -> tuple[Walk, Markup]:
    if language == "html":
        start = int(text.startswith("\ufeff"))
        (source := Source()).add_html(start, text[start:])
        return walk_of(source, for_passages=for_passages), Markup(language)
    rendering = Rendering(text, all_tags=for_passages)
    walk = walk_of(rendering.source, for_passages=for_passages)
    walk.title = rendering.title or walk.title
    frozen = sorted([*rendering.frozen, *linked_headings(text, walk.headings, walk.runs)])
    return walk, Markup(language, tuple(frozen), tuple(rendering.raw_html))


def prose_and_markup(text: str, language: str) -> tuple[Prose, Markup]:
    walk, markup = walked(text, language, for_passages=False)
    prose, code = prose_of(walk.runs)
    return prose, markup._replace(code=code, headings=tuple(walk.headings))
