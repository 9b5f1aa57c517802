"""Labelled text as flat arrays with an entry for each token, and as Parquet files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from fastcoref._core.base.doc import Doc, TokenFlag
from fastcoref._util.arrays import Array

SPACE, PARAGRAPH, SENTENCE = 1, 2, 4  # a token's flags in the files: what comes before it
SCHEMES = ("ontogum", "gum")
# A mention is labelled at its head: how many tokens back its cluster's first head stands, how far it reaches
# on each side, and its type. A token that heads no mention has -1 in each.
LABEL_DTYPE = np.dtype([(name, np.int16) for name in ("back", "left", "right", "type")])
LABEL_FIELDS = LABEL_DTYPE.names or ()
FURTHEST_LABEL = int(np.iinfo(np.int16).max)
# A token's chances are its few likeliest clusters, each as a `back`, and then their chances, out of SURE.
N_CHANCES, SURE = 3, 10_000
DOUBTED = "ontogum"  # the scheme that has them


def sure_chances(labels: Array) -> Array:
    chances = np.zeros((len(labels), 2 * N_CHANCES), np.int16)
    chances[:, 0], chances[:, N_CHANCES] = labels["back"], SURE * (labels["back"] > 0)
    return chances


def no_labels(n_tokens: int) -> Array:
    return np.full(n_tokens * len(LABEL_FIELDS), -1, np.int16).view(LABEL_DTYPE)


@dataclass
class Corpus:
    ids: list[str]
    bounds: Array  # document d is the tokens bounds[d]:bounds[d + 1]
    forms: list[str]
    words: Array  # indexes into the forms
    flags: Array
    speakers: Array  # from 1 in each document; 0 is unknown
    labels: dict[str, Array] = field(default_factory=dict)  # by scheme
    syntax: Array | None = None  # each token's tag and dependency label
    chances: Array | None = None  # where a model gave the labels, and told its doubts

    def places(self) -> Iterator[slice]:
        return (slice(*bounds) for bounds in pairwise(self.bounds.tolist()))

    def docs(self) -> Iterator[Doc]:
        """Each document's tokens, sentences and speakers."""
        forms, lengths = np.array(self.forms, object), np.array(list(map(len, self.forms)))
        gaps = np.array(["", " ", "\n\n"], object)
        for place in self.places():
            words, flags = self.words[place], self.flags[place]
            widths = np.where(flags & PARAGRAPH, len(gaps[-1]), flags & SPACE)
            ends = np.cumsum(widths + lengths[words])
            text = "".join(np.column_stack([gaps[widths], forms[words]]).ravel().tolist())
            spans = zip((ends - lengths[words]).tolist(), ends.tolist(), strict=True)
            doc = Doc.from_spans(text, spans, np.flatnonzero(flags & SENTENCE).tolist())
            doc.set_speakers(self.speakers[place].astype(np.int32) - 1)
            yield doc

    @classmethod
    def of_docs(cls, scheme: str, labelled: Iterable[tuple[Doc, Array]]) -> "Corpus":
        """Parsed documents, each with its labels."""
        docs, labels = zip(*labelled, strict=True)
        tokens, numbers = np.concatenate([doc.token_array() for doc in docs]), dict[str, int]()
        words = [
            numbers.setdefault(doc.text[start:end], len(numbers))
            for doc in docs
            for start, end in zip(*(offsets.tolist() for offsets in doc.token_offsets()), strict=True)
        ]
        marks = TokenFlag.SPACE_BEFORE, TokenFlag.PARAGRAPH_BEFORE, TokenFlag.SENTENCE_START
        flags = np.column_stack([tokens["flags"] & mark > 0 for mark in marks]) @ [SPACE, PARAGRAPH, SENTENCE]
        return cls(
            list(map(str, range(len(docs)))),
            np.cumsum([0, *(doc.n_tokens for doc in docs)]),
            list(numbers),
            np.array(words, np.int32),
            flags.astype(np.uint8),
            (tokens["speaker"] + 1).clip(max=np.iinfo(np.uint8).max).astype(np.uint8),
            {scheme: np.concatenate(labels)},
            syntax_of(tokens),
        )


def syntax_of(tokens: Array) -> Array:
    return np.column_stack([tokens["tag"], tokens["label"]]).astype(np.uint8)


def read_table(paths: Sequence[Path]) -> pa.Table:
    return pa.concat_tables(map(pq.read_table, paths))


def passages_of(ids: pa.Array, texts: pa.Table) -> pa.Table:
    """An id names a whole document, or its tokens from START to END as in "ID@START@END"."""
    parts = [name.split("@") for name in ids.to_pylist()]
    numbers = pc.index_in(pa.array([name for name, *_ in parts]), texts["id"].combine_chunks())
    rows = texts.take(numbers).to_pylist()
    for row, (name, *bounds) in zip(rows, parts, strict=True):
        if bounds:
            place = slice(*map(int, bounds))
            row |= {"id": "@".join([name, *bounds]), "words": " ".join(row["words"].split(" ")[place])}
            row |= {"flags": row["flags"][place], "speakers": row["speakers"][place]}
    return pa.Table.from_pylist(rows, texts.schema)


def with_text(labels: pa.Table, texts: pa.Table) -> pa.Table:
    """Files of labels hold no text, and name their documents by id."""
    table = passages_of(labels["id"], texts)
    for name in labels.drop_columns("id").column_names:
        table = table.append_column(name, labels[name])
    return table


def from_table(table: pa.Table) -> Corpus:
    """A row has `id`, `words` joined by spaces, a byte for each token in `flags` and `speakers`, and perhaps
    the lists `SCHEME_head`, `SCHEME_back` and so on, with an entry for each mention.
    """
    words = pc.split_pattern(table["words"].cast(pa.large_string()), " ")
    bounds = np.concatenate([[0], np.cumsum(pc.list_value_length(words).to_numpy())])
    coded = pc.list_flatten(words).combine_chunks().dictionary_encode()
    flags, speakers = (
        np.frombuffer(b"".join(table[name].to_pylist()), np.uint8) for name in ("flags", "speakers")
    )
    corpus = Corpus(
        table["id"].to_pylist(),
        bounds,
        coded.dictionary.to_pylist(),
        coded.indices.to_numpy(),
        flags,
        speakers,
    )
    for scheme in SCHEMES:
        if f"{scheme}_head" in table.column_names:
            heads = table[f"{scheme}_head"]
            starts = np.repeat(bounds[:-1], pc.list_value_length(heads).to_numpy())
            labels = corpus.labels[scheme] = no_labels(int(bounds[-1]))
            for name in LABEL_FIELDS:
                labels[name][starts + _flat(heads)] = _flat(table[f"{scheme}_{name}"])
    return corpus


def _flat(column: pa.ChunkedArray) -> Array:
    return np.asarray(pc.list_flatten(column).to_numpy())
