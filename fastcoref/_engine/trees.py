"""What the sparse model adds to an encoder's result for rewriting and the page. It reads few sentences."""

from dataclasses import replace

import numpy as np

from fastcoref._core.base.doc import SYNTAX_DTYPE, Doc
from fastcoref._core.clusters.output import KINDS
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.mentions.mentions import Mentions
from fastcoref._engine.annotated import describing_model
from fastcoref._engine.stages import run_stages
from fastcoref._layout import Layout
from fastcoref._util.arrays import Array

_TRAITS = ("kind", "form", "role", "number", "gender", "sure_of_gender")


class Excerpt:
    """The sentences that some spans of tokens touch, as a shorter document with trees."""

    def __init__(self, layout: Layout, starts: Array, ends: Array) -> None:
        self._layout, n_tokens = layout, len(layout.token_starts)
        sentences = layout.sentence_bounds.searchsorted(np.arange(n_tokens, dtype=np.int32), "right") - 1
        steps = np.zeros(len(layout.sentence_bounds) + 1, np.int32)
        np.add.at(steps, sentences[starts], 1)
        np.add.at(steps, sentences[ends - 1] + 1, -1)
        self._tokens = tokens = np.flatnonzero(steps.cumsum()[sentences])
        self._places = places = np.zeros(n_tokens, np.int32)  # of the document's tokens in the excerpt
        places[tokens] = np.arange(len(tokens))

        read, front_end = layout.as_read, describing_model().front_end
        offsets = zip(read.starts[tokens].tolist(), read.ends[tokens].tolist(), strict=True)
        firsts = np.flatnonzero(np.diff(sentences[tokens], prepend=-1))
        self._doc = Doc.from_spans(read.text, offsets, firsts.tolist())
        front_end.lexicon.look_up(self._doc)
        if layout.syntax is None:
            front_end.parser.parse(self._doc)
        else:
            given = layout.syntax[tokens]
            self._doc.set_syntax(
                given["tag"].tolist(), places[given["head"]].tolist(), given["label"].tolist()
            )

    @classmethod
    def around(cls, layout: Layout, rows: Array) -> "Excerpt":
        return cls(layout, rows["token_start"], rows["token_end"])

    def _spans(self, rows: Array, prefix: str) -> list[tuple[int, int]]:
        starts, lasts = self._places[rows[f"{prefix}start"]], self._places[rows[f"{prefix}end"] - 1]
        return list(zip(starts.tolist(), (lasts + 1).tolist(), strict=True))

    def parsed(self) -> Layout:
        """A copy with trees. Any other sentence has no tags."""
        tokens, syntax = self._tokens, np.zeros(len(self._places), SYNTAX_DTYPE)
        syntax["head"] = np.arange(len(syntax))
        syntax[tokens] = self._doc.syntax_array()
        syntax["head"][tokens] = tokens[syntax["head"][tokens]]
        return replace(self._layout, syntax=syntax)

    def described(self, rows: Array, wanted: Array) -> Array:
        """A copy in which the wanted rows, which lie in the excerpt, are described by their trees."""
        tokens, numbers, rows = self._tokens, np.flatnonzero(wanted), rows.copy()
        spans = self._spans(rows[numbers], "token_")
        found = Mentions(Heads(describing_model().front_end.analyse(self._doc)).replaced_by(spans))
        traits = found.array()
        shown = found.described(*(traits[name].copy() for name in ("start", "end", "margin"))).array()
        by_span = {span: number for number, span in enumerate(traits[["start", "end"]].tolist())}
        order = [by_span[span] for span in spans]
        for name in _TRAITS:
            rows[name][numbers] = traits[name][order]
        rows["root"][numbers] = tokens[traits["root"][order]]
        rows["opens_commonly"][numbers] = shown["opens_commonly"][order]
        rows["head_token_start"][numbers] = tokens[shown["head_start"][order]]
        rows["head_token_end"][numbers] = tokens[shown["head_end"][order] - 1] + 1
        return rows

    def second_opinion(self, own: Array) -> Array:
        """For each token of the document, the sparse model's cluster of the mention that it heads, or -1."""
        model = describing_model()
        reading = model.scorer.read(self._doc)
        sure = own[(own["sure_of_gender"] != 0) & (own["kind"] == KINDS.index("name"))]  # also by a hint
        for name, gender in zip(self._spans(sure, "head_token_"), sure["gender"].tolist(), strict=True):
            reading.set_gender(name, gender)
        rows = run_stages(reading, model.decoder).rows
        clusters = np.full(len(self._places), -1, np.int32)
        clusters[self._tokens[rows["root"]]] = rows["cluster"]
        return clusters
