"""What the formats share that keep their text in a second file, or their clusters as links."""

import os
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

from fastcoref._document import Source, Span
from fastcoref.errors import InputError
from fastcoref.formats._base import Options, Refusal
from fastcoref.formats._companions import text_files
from fastcoref.formats._files import STANDARD_INPUT, InputFile, open_input, require_readable
from fastcoref.formats._text import whole_file

_Key = TypeVar("_Key", bound=Hashable)

_IDENTITY = re.compile(
    r"co-?_?ref|anaph|cataph|anteced|ident|equiv|alias|appos|same|refers|^(?:ana|cata|disc|pred)$",
    re.IGNORECASE,
)
_NO_IDENTITY = re.compile(
    r"bridg|split|part|member|subset|superset|element|associat|meronym|^(?:non|not|near)", re.IGNORECASE
)


class Signal(NamedTuple):
    """The text that a source annotates. It is read with the source, since a worker may have no disk."""

    text: str


class Notes(NamedTuple):
    notes: tuple[str, ...]


def with_text(file: InputFile, format: str, options: Options) -> Iterator[Source]:
    source = whole_file(file, format)
    try:
        layout = source.layout or Signal(_read_text(file.name, format, options))
    except InputError as error:
        layout = Refusal(str(error))
    yield replace(source, layout=layout)


def _read_text(path: str, format: str, options: Options) -> str:
    if path == STANDARD_INPUT:
        raise InputError("this format cannot come from standard input, since its text is in a second file")
    names = text_files(path, format)
    found = next(filter(os.path.exists, names), None)
    if found is None:
        raise InputError(f"the text of {path} is missing; put it beside that file as {names[0]}")
    with open_input(found, options.encoding) as file:
        signal = whole_file(file, "text")
    require_readable(signal)
    return "".join(signal.lines)


def denies_identity(label: str) -> bool:
    return _NO_IDENTITY.search(label) is not None


def means_identity(label: str) -> bool:
    """Each project names its own relations, so only a name can tell coreference from the others."""
    return _IDENTITY.search(label) is not None and not denies_identity(label)


def note_on_relations(path: str, labels: Iterable[str]) -> Notes:
    names = ", ".join(map(repr, sorted(set(labels))[:10]))
    note = f"{path}: passed over the relations {names}; if one means coreference, put 'coref' in its name"
    return Notes((note,) if names else ())


def linked_clusters(spans: Mapping[_Key, Span], links: Iterable[tuple[_Key, _Key]]) -> list[list[Span]]:
    """The groups that the links connect, in text order. A mention without links is a group of its own."""
    neighbours: dict[Span, list[Span]] = {span: [] for span in sorted(spans.values())}
    for one, other in links:
        neighbours[spans[one]].append(spans[other])
        neighbours[spans[other]].append(spans[one])
    clusters = []
    for first in list(neighbours):
        cluster, waiting = [], [first]
        while waiting:
            if (span := waiting.pop()) in neighbours:
                cluster.append(span)
                waiting += neighbours.pop(span)
        if cluster:
            clusters.append(sorted(cluster))
    return clusters
