"""Checks of what a caller passes."""

from collections.abc import Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

from fastcoref.errors import InputError, UsageError


def is_series(value: object) -> bool:
    """Whether a value holds items in an order, as a list does and a string, set or dictionary does not."""
    return isinstance(value, list | tuple) or (
        isinstance(value, Iterable) and not isinstance(value, str | bytes | bytearray | Mapping | Set)
    )


def refuse_table(value: object) -> None:
    """A DataFrame iterates over the names of its columns, which would pass for texts."""
    if hasattr(type(value), "columns"):
        raise UsageError(
            f'A {type(value).__name__} is a table. Give one of its columns, such as table["text"].'
        )


def unwrapped(value: Any) -> Any:
    """Python's own value for an item of an Arrow column."""
    return value.as_py() if hasattr(value, "as_py") else value


def is_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def checked_probability(value: Any, name: str) -> float:
    if not isinstance(value, Real) or isinstance(value, bool) or not 0 <= float(value) <= 1:
        raise UsageError(f"{name} must be a number from 0 to 1, not {value!r:.80}.")
    return float(value)


def checked_text(text: object) -> str:
    text = unwrapped(text)
    if isinstance(text, str):
        return text if type(text) is str else str.__str__(text)  # the kernels take no subclass
    advice = "Give a string"
    if isinstance(text, bytes | bytearray):
        advice = "Decode it first"
    elif is_series(text):
        advice = "Use resolve_many for several texts, and resolve_tokens or a Document for tokens"
    raise InputError(f"A text must be a str, not {type(text).__name__}. {advice}.")


def checked_sentences(sentences: Any) -> list[list[str]]:
    """A copy as lists. A sentence may be empty, and a token may hold spaces."""
    advice = 'Give a list of lists of tokens, such as [["It", "works", "."]].'
    if not is_series(sentences := unwrapped(sentences)):
        raise InputError(f"The sentences cannot be of type {type(sentences).__name__}. {advice}")
    copy = []
    for number, sentence in enumerate(map(unwrapped, sentences)):
        if not is_series(sentence):
            raise InputError(f"Sentence {number} is of type {type(sentence).__name__}. {advice}")
        copy.append(sentence.to_pylist() if hasattr(sentence, "to_pylist") else list(sentence))
        if set(map(type, copy[-1])) == {str} and all(copy[-1]):
            continue
        for position, word in enumerate(copy[-1]):
            if not isinstance(word, str):
                raise InputError(f"Token {position} of sentence {number} is not a string. {advice}")
            if not word:
                raise InputError(f"Token {position} of sentence {number} is empty. Remove or replace it.")
    return copy
