"""Which of a record's fields are ours.

A name alone does not tell, since a tweet has "mentions" and a survey "clusters". A field is ours if it also
has the shape that we write or read. Any other is the user's, and ours then goes beside it under another name.
"""

import re
from collections.abc import Mapping
from typing import Any

SPARE_PREFIX = "coref_"
HINT_KEYS = ("speakers", "genders", "must_link", "cannot_link")  # "mentions" are details, and so no hint
# They hold only for the text and clusters that they were made from.
DERIVED = ("quotations", "mentions", "resolved_text")

READING_HINTS = ("markup", "ignore", "narrator")  # our field "read_as" has these, and the model

_GENDERS = ("female", "male", "neuter")
_WORD = re.compile(r"\w+")


def is_span(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2 and type(value[0]) is type(value[1]) is int


def are_clusters(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(c, list) and all(map(is_span, c)) for c in value)


def are_details(value: Any) -> bool:
    return _is_list_of(dict, value) and all("head_start" in row and "antecedent" in row for row in value)


def are_quotations(value: Any) -> bool:
    return _is_list_of(dict, value) and all(
        {"speaker", "cluster", "confidence"} <= row.keys() for row in value
    )


def are_sentences(value: Any) -> bool:
    return isinstance(value, list) and all(
        isinstance(words, list) and all(isinstance(word, str) for word in words) for words in value
    )


def are_turns(value: Any) -> bool:
    return _is_list_of(list | tuple, value) and all(
        len(turn) == 3 and is_span(turn[:2]) and _is_name(turn[2]) for turn in value
    )


def _is_list_of(kind: Any, value: Any) -> bool:
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(item, kind) for item in value)


def _is_name(value: Any) -> bool:
    return value is None or type(value) in (str, int)


def _is_reading(value: Any) -> bool:
    return isinstance(value, dict) and bool(value) and value.keys() <= {*READING_HINTS, "model"}


def reading_in(record: Mapping[str, Any]) -> dict[str, Any]:
    """How an earlier run read the record's text. Parquet gives each row the keys of all rows."""
    said = record.get(key_for("read_as", record)) or {}
    return {name: value for name, value in said.items() if value is not None}


def is_hint(name: str, value: Any, sentences: Any) -> bool:
    """`sentences` is None for a text, whose speakers must be turns."""
    if name == "genders":
        return isinstance(value, dict) and any(str(word).lower() in _GENDERS for word in value.values())
    if name != "speakers":
        return _is_list_of(list | tuple, value) and all(
            len(pair) == 2 and all(isinstance(side, str) or is_span(side) for side in pair) for pair in value
        )
    if are_turns(value):
        return True
    if not (value and isinstance(value, list) and isinstance(sentences, list)):
        return False
    if _is_list_of(list, value):
        return len(value) == len(sentences) and all(_is_name(name) for row in value for name in row)
    return all(map(_is_name, value)) and len(value) in (len(sentences), sum(map(len, sentences)))


def key_for(
    name: str, record: Mapping[str, Any], prefix: str = "", text: Any = None, *, blank_is_ours: bool = True
) -> str:
    """The key that holds our field of this name, or else is free for it.

    `text` is the record's text or sentences. `blank_is_ours` is false where other rows use "clusters".
    """
    key = prefix + name
    while key in record:
        value, has_spare = record[key], SPARE_PREFIX + key in record
        if name == "clusters":
            is_ours = are_clusters(value) or (value is None and blank_is_ours and not has_spare)
        elif name == "read_as":
            is_ours = _is_reading(value) or (value is None and not has_spare)
        elif name in HINT_KEYS:
            is_ours = is_hint(name, value, text) or (value in (None, []) and not has_spare)
        elif name in DERIVED and not has_spare:
            clusters = record.get(key_for("clusters", record, prefix))
            if name == "mentions":
                is_ours = are_details(value) or (isinstance(value, list) and value == clusters == [])
            elif name == "quotations":
                has_details = key_for("mentions", record, prefix) in record
                is_ours = are_quotations(value) or (value == [] and has_details)
            else:
                is_ours = isinstance(value, str) and _is_rewriting(value, text, clusters)
        else:
            is_ours = False
        if is_ours:
            break
        key, blank_is_ours = SPARE_PREFIX + key, True
    return key


def _is_rewriting(value: str, text: Any, clusters: Any) -> bool:
    """Any string has the shape. Ours stands beside clusters, and has most of the words outside them.

    If the clusters no longer fit the text, that was edited, and the words tell nothing.
    """
    if clusters is None or text is None:
        return False
    if not fit(clusters, text):
        return True
    is_text = isinstance(text, str)
    units = list(text) if is_text else [f"{word} " for words in text for word in words]
    for start, end in (span for cluster in clusters for span in cluster):
        units[start : end + (not is_text)] = " " * (end + (not is_text) - start)
    outside, found = set(_WORD.findall("".join(units))), set(_WORD.findall(value))
    return 3 * len(outside & found) > 2 * len(outside) if outside else bool(clusters) or value == text


def fit(clusters: list[list[Any]], text: str | list[list[str]]) -> bool:
    """Whether a record's clusters lie in its text or sentences, and cut no word."""
    spans = [span for cluster in clusters for span in cluster]
    if not isinstance(text, str):
        size = sum(map(len, text))
        return all(0 <= start <= last < size for start, last in spans)
    return all(0 <= start < end <= len(text) for start, end in spans) and not any(
        0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum() for span in spans for edge in span
    )
