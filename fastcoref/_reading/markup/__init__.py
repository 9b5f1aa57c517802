"""Finds the prose in Markdown, HTML and subtitles."""

from typing import Any

from fastcoref._layout import Markup
from fastcoref._reading.prose import Prose
from fastcoref.errors import UsageError

LANGUAGES = ("markdown", "html", "subtitles", "none")


def prose_in(text: str, language: Any) -> tuple[Prose, Markup | None]:
    """Subtitles need no hint, since no other text has their time codes. The parsers load on first use."""
    if language is None:
        if "-->" not in text:
            return Prose(text), None
        from fastcoref._reading.markup.subtitles import has_cues

        language = "subtitles" if has_cues(text) else "none"
    if not isinstance(language, str) or (name := language.lower()) not in LANGUAGES:
        raise UsageError(f"There is no markup {language!r:.80}. Choose from: {', '.join(LANGUAGES)}.")
    if name == "none":
        return Prose(text), None
    if name == "markdown":
        from fastcoref._reading.markup.markdown import read
    elif name == "html":
        from fastcoref._reading.markup.html import read
    else:
        from fastcoref._reading.markup.subtitles import read
    return read(text).finished()
