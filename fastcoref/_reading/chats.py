"""Turns a chat, as the common interfaces hold one, into a short text that ends with its last message."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from fastcoref._document import Document
from fastcoref._util.arguments import checked_text, is_series
from fastcoref.errors import InputError

MOST_MESSAGES = 25  # before the last, with those that hold no text
# The characters that are read of the message before the last, and of each earlier one: their openings.
OF_THE_LATEST, OF_THE_EARLIER, OF_ALL = 600, 160, 2000
BREAK = "\n\n"

_SIDES = {"user": 0, "human": 0, "assistant": 1, "ai": 1, "model": 1}
_ASIDES = ("system", "developer", "tool", "function", "ipython")
_TEXT_PARTS = ("text", "input_text", "output_text")
_MARKS = frozenset("*_`#[<|")


class Chat(NamedTuple):
    document: Document
    start: int  # of the last message


def _text_of(content: Any) -> str:
    """Tool calls, pictures and thoughts are passed over."""
    if isinstance(content, Mapping):
        is_text = content.get("type", "text") in _TEXT_PARTS and not content.get("thought")
        return _text_of(content.get("text")) if is_text else ""
    if is_series(content):
        return "\n".join(filter(None, map(_text_of, content)))
    return "" if content is None else checked_text(content)


def _turns(messages: Any) -> Iterator[tuple[int, str]]:
    """The side and the text of each, the latest first."""
    if not isinstance(messages, list | tuple):
        raise InputError(f"The messages must be a list of dictionaries, not {type(messages).__name__}.")
    for message in reversed(messages[-MOST_MESSAGES - 1 :]):
        if not isinstance(message, Mapping) or not ("role" in message or "type" in message):
            raise InputError(
                f'A message must be a dictionary with "role" and "content", not {message!r:.80}.'
            )
        role = str(message.get("role", "tool")).lower()  # a tool's call may stand alone, with only a type
        if role not in _SIDES and role not in _ASIDES:
            raise InputError(f"There is no role {role!r:.80}. Choose from: {', '.join([*_SIDES, *_ASIDES])}.")
        if role in _SIDES and (text := _text_of(message.get("content", message.get("parts")))).strip():
            yield _SIDES[role], text


def _opening(text: str, size: int) -> str:
    """Without its Markdown, and to the end of a sentence if that keeps half."""
    text = text[: 4 * size]
    if not _MARKS.isdisjoint(text):
        from fastcoref._reading.markup import prose_in  # the parser loads on first use

        text = prose_in(text, "markdown")[0].text
    if len(text := text.strip()) <= size:
        return text
    stop = max(text.rfind(mark, size // 2, size) for mark in (". ", "? ", "! ", "\n"))
    return text[: stop + 1 if stop > 0 else text.rfind(" ", 0, size) + 1].rstrip()


def chat_of(messages: Any) -> Chat:
    if not (turns := list(_turns(messages))):
        raise InputError("The chat has no text by a user or an assistant.")
    read, room = turns[:1], OF_ALL
    for number, (side, text) in enumerate(turns[1:]):
        # The questions carry the topic, so they are read when there is no more room for the answers.
        if (room > 0 or side == 0) and (
            opening := _opening(text, OF_THE_EARLIER if number else OF_THE_LATEST)
        ):
            read.append((side, opening))
            room -= len(opening)
    speakers, start = [], 0
    for side, text in reversed(read):
        speakers.append((start, start + len(text), side))
        start += len(text) + len(BREAK)
    text = BREAK.join(text for _, text in reversed(read))
    return Chat(Document(text, hints={"speakers": speakers, "markup": "none"}), speakers[-1][0])
