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
    if name == "subtitles":
        from fastcoref._reading.markup.subtitles import read

        return read(text), Markup("webvtt" if text.lstrip("\ufeff \r\n").startswith("WEBVTT") else "srt")
    from fastcoref._reading.markup.documents import prose_and_markup

    return prose_and_markup(text, name)
