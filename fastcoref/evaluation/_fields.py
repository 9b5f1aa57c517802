"""Which of a response's fields holds its clusters."""

from collections.abc import Sequence
from dataclasses import replace

from fastcoref._document import Document, Span
from fastcoref.errors import InputError
from fastcoref.formats._foreign_records import is_nested
from fastcoref.formats._records import layout_of, read_clusters

OWN = "clusters"

Pair = tuple[Document, Document]  # of the key and the response
_Grouping = frozenset[frozenset[Span]]


def with_field(document: Document, name: str) -> Document:
    """The document with that field's clusters as its own."""
    clusters = _clusters(document, name)
    if clusters is None:
        raise InputError(f'{document._label()} has no "{name}", so it cannot be scored')
    return document if name == OWN else replace(document, clusters=clusters, heads={})


def response_field(pairs: Sequence[Pair]) -> str:
    """Of several, the one that the response did not inherit from the key. Any doubt is an error."""
    names = _candidates([response for _, response in pairs])
    if len(names) < 2:
        return names[0] if names else OWN
    values = {name: [_grouping(response, name) for _, response in pairs] for name in names}
    gold = [_as_grouping(key.clusters) for key, _ in pairs]
    others = [name for name in names if values[name] != gold]
    if not others:
        return names[0]
    if not all(_is_same_record(*pair) for pair in pairs):  # a file may hold both the key and a response
        new = [name for name in others if values[name] != [_grouping(key, name) for key, _ in pairs]]
        others = new or names
    if any(values[name] != values[others[0]] for name in others):
        listed = ", ".join(f'"{name}"' for name in others)
        raise InputError(
            f"the response has clusters in the fields {listed}; "
            "choose one with --response-field (in Python, response_field=)"
        )
    return others[0]


def _candidates(documents: list[Document]) -> list[str]:
    names = {OWN: None} if any(_clusters(document, OWN) is not None for document in documents) else {}
    for document in documents:
        names |= {name: None for name in document.fields if isinstance(name, str) and name.endswith(OWN)}
    return [name for name in names if name == OWN or _holds_clusters([d.fields.get(name) for d in documents])]


def _holds_clusters(values: list[object]) -> bool:
    """A field such as "topic_clusters" may be the user's own."""
    return any(value is not None for value in values) and all(
        value is None or is_nested(value, int, 3) for value in values
    )


def _clusters(document: Document, name: str) -> list[list[Span]] | None:
    if name != OWN:
        value = document.fields.get(name)
        return None if value is None else read_clusters(value, name, document)
    layout, source = layout_of(document), document.source
    if layout and source and source.format == "gap" and layout.record.get(OWN) is None:
        return None  # they are GAP's own answers
    return document.clusters


def _grouping(document: Document, name: str) -> _Grouping | None:
    is_readable = name == OWN or _holds_clusters([document.fields.get(name)])
    return _as_grouping(_clusters(document, name)) if is_readable else None


def _as_grouping(clusters: list[list[Span]] | None) -> _Grouping | None:
    if clusters is None:
        return None
    return frozenset(frozenset((start, end) for start, end in cluster) for cluster in clusters if cluster)


def _is_same_record(key: Document, response: Document) -> bool:
    if key.source is None or response.source is None:
        return key is response
    return (key.source.path, key.source.line) == (response.source.path, response.source.line)
