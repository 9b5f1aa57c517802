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

# A relation's name is read word by word, as in "Same_as", "refersTo" and "NON-COREF".
_WORD = re.compile(r"(?i:co[-_ ]?ref)(?:[A-Z]++(?![a-z])|[a-z]*+)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_COREFERENCE = re.compile(r"co.?ref\w*|(?:ana|cata)ph(?:or\w*)?|anteced(?:ents?|es)?|appos(?:it\w+)?")
# These mean coreference only if no other word says in what respect, as "city" does in "Same_city".
_IDENTITY = re.compile(
    r"ident(?:ity|ical)?|equiv(?:alen\w+)?|alias(?:es)?|same(?:as)?|refers(?:to)?|ana|cata|disc|pred"
)
_NEUTRAL = re.compile(r"as|of|to|with|is|has|the|entity|referent|person|mention|link|chain|rel(?:ation)?")
_NO_IDENTITY = re.compile(
    r"(?:bridg|split|member|subset|superset|element|associat|meronym|non|near)\w*|part(?:s|of|ial|whole)?|not?"
)


class Signal(NamedTuple):
    """The text that a source annotates. It is read with the source, since a worker may have no disk."""

    text: str


class Notes(NamedTuple):
    notes: tuple[str, ...]


def with_text(file: InputFile, options: Options, format: str) -> Iterator[Source]:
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


def _words_of(label: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(label)]


def denies_identity(label: str) -> bool:
    return any(map(_NO_IDENTITY.fullmatch, _words_of(label)))


def means_identity(label: str) -> bool:
    """Each project names its own relations, so only a name can tell coreference from the others."""
    words = [word for word in _words_of(label) if not _NEUTRAL.fullmatch(word)]
    if any(map(_COREFERENCE.fullmatch, words)):
        return not denies_identity(label)
    return bool(words) and all(map(_IDENTITY.fullmatch, words))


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
