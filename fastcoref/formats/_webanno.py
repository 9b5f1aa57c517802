"""WebAnno TSV 3, which INCEpTION writes too. Coreference is a chain layer, or relations between spans."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from fastcoref._document import Document, Source, Span
from fastcoref.formats._base import Block, Options, fault, in_text_order
from fastcoref.formats._files import STANDARD_INPUT, InputFile, uncompressed_name
from fastcoref.formats._standoff import denies_identity, linked_clusters, means_identity, note_on_relations

_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ROW_ID = re.compile(r"(?P<token>(?P<sentence>[0-9]+)-[0-9]+)(?P<subtoken>\.[0-9]+)?")
_OFFSETS = re.compile(r"([0-9]+)-([0-9]+)")
_STACKED = re.compile(r"(?:\\.|[^|])+")
_NUMBERED = re.compile(r"((?:\\.|[^\\])*?)(?:\[([0-9]+)\])?\\?")
_CHAIN_LINK = re.compile(r".*->([0-9]+)-([0-9]+)")
_RELATION_END = re.compile(r"([0-9]+-[0-9]+(?:\.[0-9]+)?)(?:\[([0-9]+)_([0-9]+)\])?")
_ESCAPE = re.compile(r"\\(->|[\\\[\]|_;*tnr])")
_TYPE_FEATURES = ("entity", "etype", "type", "value")

_Key = tuple[str, str]  # a layer, and the span's number or, if it has none, its row's id


class _Layer(NamedTuple):
    kind: str
    name: str
    features: list[str]
    columns: range


class _Row(NamedTuple):
    offset: int
    id: str
    token: int  # a row for a part of a token counts as the whole token
    cells: list[str]

    def values(self, column: int) -> list[str]:
        return [value for value in _STACKED.findall(self.cells[column]) if value != "_"]


def split(file: InputFile, options: Options) -> Iterator[Source]:
    block = Block()
    for line in file.lines():
        if line.startswith("#FORMAT=") and any(map(str.strip, block.lines)):  # files that were joined
            yield block.source("webanno", file.name)
            block = block.following()
        block.add(line)
    yield block.source("webanno", file.name)


def parse(source: Source, options: Options) -> Document:
    layers = _layers(source)
    document, rows = _read_rows(source, layers[-1].columns.stop if layers else 3)
    if source.path != STANDARD_INPUT:
        document.id = os.path.splitext(uncompressed_name(source.path))[0]
    passed: list[str] = []
    if options.annotations:
        chains = [layer for layer in layers if layer.kind == "CH"]
        document.clusters = _chains(chains, rows, source) if chains else None
        if not document.clusters:
            passed = _read_relations(document, layers, rows, source)
    document.source = Source("webanno", source.path, source.line, [], note_on_relations(source.path, passed))
    return document


def _unescaped(value: str) -> str:
    return _ESCAPE.sub(lambda found: {"t": "\t", "n": "\n", "r": "\r"}.get(found[1], found[1]), value)


def _layers(source: Source) -> list[_Layer]:
    if not next(filter(str.strip, source.lines), "").startswith("#FORMAT=WebAnno TSV 3"):
        raise fault(source, 0, "expected '#FORMAT=WebAnno TSV 3'; export the document as WebAnno TSV v3")
    layers, column = [], 3
    for found in filter(None, map(_LAYER.match, source.lines)):
        name, *features = filter(None, found[2].strip().split("|") if found[2].strip(" \t\r|") else ["?"])
        width = max(1, len(features))
        layers.append(_Layer(found[1], name, features, range(column, column + width)))
        column += width
    return layers


def _read_rows(source: Source, width: int) -> tuple[Document, list[_Row]]:
    """Offsets count UTF-16 units, so they serve only to tell which tokens touch."""
    sentences: list[list[str]] = []
    spacing: list[str] = []
    rows: list[_Row] = []
    sentence = token_id = previous_end = None
    for offset, line in enumerate(source.lines):
        if line.startswith("#") or not line.strip(" \t\r\n\x1a"):
            continue
        cells = [cell.strip(" ") for cell in line.rstrip(" \t\r\n").split("\t")]
        row_id, offsets = _ROW_ID.fullmatch(cells[0]), _OFFSETS.fullmatch(cells[min(1, len(cells) - 1)])
        if not (row_id and offsets and len(cells) >= width):
            cause = f"expected a row of {width} columns parted by tabs, that begins as '1-1<tab>0-4<tab>Ines'"
            raise fault(source, offset, cause)
        if not row_id["subtoken"]:
            if row_id["sentence"] != sentence:
                sentences.append([])
            if offsets[1] == previous_end:
                spacing[-1] = ""
            sentences[-1].append(_unescaped(cells[2]))
            spacing.append(" ")
            sentence, token_id, previous_end = row_id["sentence"], row_id["token"], offsets[2]
        elif row_id["token"] != token_id:
            raise fault(source, offset, f"the row {cells[0]} must follow the token that it is a part of")
        rows.append(_Row(offset, cells[0], len(spacing) - 1, cells))
    return Document(sentences=sentences, spacing=spacing), rows


def _extended(span: Span | None, token: int) -> Span:
    return token if span is None else span[0], token + 1


def _chains(layers: list[_Layer], rows: list[_Row], source: Source) -> list[list[Span]]:
    """Each of a mention's tokens has `label->CHAIN-LINK`."""
    chains: dict[tuple[str, str], dict[str, Span]] = {}
    for layer in layers:
        column = layer.columns[-1]
        if "referenceRelation" in layer.features:
            column = layer.columns[layer.features.index("referenceRelation")]
        for row in rows:
            # Some versions of WebAnno declare the two features in one order, and write them in the other.
            cells = [row.values(other) for other in (column, *layer.columns)]
            values = next((v for v in cells if v and all(map(_CHAIN_LINK.fullmatch, v))), [])
            if any(cells) and not values:
                raise fault(source, row.offset, "a chain's mention needs its link, such as 'coref->1-2'")
            for found in filter(None, map(_CHAIN_LINK.fullmatch, values)):
                chain = chains.setdefault((layer.name, found[1]), {})
                chain[found[2]] = _extended(chain.get(found[2]), row.token)
    return sorted(in_text_order(list(set(chain.values())) for chain in chains.values()))


def _read_relations(document: Document, layers: list[_Layer], rows: list[_Row], source: Source) -> list[str]:
    """Set the clusters, if a layer can hold them, and return the labels of the other relations."""
    spans: dict[_Key, Span] = {}
    links: list[tuple[_Key, _Key]] = []
    passed: list[str] = []
    for layer in (layer for layer in layers if layer.kind == "RL"):
        bases = (base for base in layers if base.kind == "SP" and f"BT_{base.name}" in layer.features)
        base = next(bases, None)
        if base is None or layer.name.endswith(".Dependency"):
            continue
        relations = list(_relations(layer, base, rows, source))
        is_coreference = means_identity(layer.name.rpartition(".")[2])
        chosen = []
        for row, labels, ends in relations:
            if any(map(means_identity, labels)) or (is_coreference and not any(map(denies_identity, labels))):
                chosen.append((row, ends))
            else:
                passed.append(labels[0] if labels else layer.name)
        if chosen or is_coreference or not (relations or document.clusters is not None):
            spans |= _spans(base, rows, document)
            document.clusters = []
        for row, ends in chosen:
            if not all(end in spans for end in ends):
                raise fault(source, row.offset, "the relation names a span that the file does not have")
            links.append(ends)
    if document.clusters is not None:
        document.clusters = linked_clusters(spans, links)
    return passed


def _spans(layer: _Layer, rows: list[_Row], document: Document) -> dict[_Key, Span]:
    """A span of several tokens, or one of several on a token, has a number, as in `person[3]`."""
    spans: dict[_Key, Span] = {}
    types: dict[_Key, str] = {}
    typed = [c for c, name in zip(layer.columns, layer.features, strict=False) if name in _TYPE_FEATURES][:1]
    plain = [c for c, name in zip(layer.columns, layer.features, strict=False) if "." not in name]
    for row in rows:
        for column in plain or layer.columns[:1]:
            for found in filter(None, map(_NUMBERED.fullmatch, row.values(column))):
                key = (layer.name, found[2] or row.id)
                spans[key] = _extended(spans.get(key), row.token)
                if column in typed and found[1] != "*":
                    types[key] = _unescaped(found[1])
    document.entity_types |= {spans[key]: name for key, name in types.items()}
    return spans


def _relations(
    layer: _Layer, base: _Layer, rows: list[_Row], source: Source
) -> Iterator[tuple[_Row, list[str], tuple[_Key, _Key]]]:
    """A relation stands on its target's first token, as `SOURCE_ROW[SOURCE_TARGET]`. 0 is for no number."""
    for row in rows:
        features = [row.values(column) for column in layer.columns[:-1]]
        for place, value in enumerate(row.values(layer.columns[-1])):
            found = _RELATION_END.fullmatch(value)
            if found is None:
                raise fault(
                    source, row.offset, f"expected a relation's other end, such as 2-1, not {value!r}"
                )
            labels = [_unescaped(v[place]) for v in features if place < len(v) and v[place] != "*"]
            one, other = (
                (base.name, row_id if number in (None, "0") else number)
                for row_id, number in ((found[1], found[2]), (row.id, found[3]))
            )
            yield row, labels, (one, other)
