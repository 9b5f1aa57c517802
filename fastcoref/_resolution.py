"""The result of resolving one document."""

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np

from fastcoref._core.clusters.output import ENTITY_TYPES, MENTION_DTYPE
from fastcoref._document import Document, Span
from fastcoref._explanation import Edges, Evidence, Explainer
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster, by_cluster, clusters_in, mention_records, spans_in
from fastcoref._rewriting import Parsed, Replacement, apply_replacements, find_replacements, may_take_part
from fastcoref._util.arguments import checked_probability, is_integer
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute
from fastcoref.errors import FastcorefError, UsageError

if TYPE_CHECKING:
    from fastcoref._engine.trees import Excerpt
    from fastcoref._view.shown import Shown

SPARSE_MIN_CONFIDENCE, ENCODER_MIN_CONFIDENCE = 0.5, 0.6  # on dev, each replaces about half of the pronouns


class Resolution:
    """The clusters of a document. It holds a few arrays, and builds lists and objects when they are read."""

    _lacks_trees = False  # an encoder's rows do

    def __init__(
        self,
        document: Document,
        layout: Layout,
        rows: Array,
        *,
        optimal: bool,
        edges: Edges | None = None,
        replacement_weights: Array | None = None,
        error: FastcorefError | None = None,
        lacks_trees: bool = False,
    ) -> None:
        self.document = document
        self.optimal = optimal
        self.error = error
        self._layout = layout
        self._edges = edges
        self._replacement_weights = replacement_weights
        self._rows = np.asarray(rows)  # of MENTION_DTYPE, by cluster and then in text order
        self._lacks_trees = lacks_trees

    @classmethod
    def _failed(cls, document: Document, error: FastcorefError) -> "Resolution":
        text = document.text if isinstance(document.text, str) else ""
        layout = Layout.without_tokens(text, counts_tokens=document.sentences is not None)
        return cls(document, layout, np.empty(0, MENTION_DTYPE), optimal=False, error=error)

    @property
    def text(self) -> str:
        """The caller's own text, or the caller's tokens joined by spaces."""
        return self._layout.text

    @lazy_attribute
    def tokens(self) -> list[str]:
        return self._layout.words()

    @lazy_attribute
    def sentences(self) -> list[list[str]]:
        """The tokens of each sentence."""
        return [self.tokens[start:end] for start, end in pairwise(self._layout.sentence_bounds.tolist())]

    @lazy_attribute
    def clusters(self) -> list[Cluster]:
        """In the order of their first mentions."""
        return clusters_in(self._layout, self._rows)

    def spans(self) -> list[list[Span]]:
        """Each cluster's mentions as (start, end) in characters."""
        return by_cluster(self._rows, spans_in(self._rows))

    def token_spans(self) -> list[list[Span]]:
        """Each cluster's mentions as (start, end) in tokens, with the end exclusive."""
        return by_cluster(self._rows, spans_in(self._rows, "token_"))

    def rewrite(self, *, min_confidence: float | None = None, nominals: bool = False) -> str:
        """The text with its `replacements` made, and every other character unchanged."""
        return apply_replacements(
            self.text, self.replacements(min_confidence=min_confidence, nominals=nominals)
        )

    def replacements(
        self, *, min_confidence: float | None = None, nominals: bool = False
    ) -> list[Replacement]:
        """The third-person pronouns that a name or description can replace, in text order.

        With `nominals`, a name also replaces a description such as "the company".
        """
        if min_confidence is None:
            min_confidence = ENCODER_MIN_CONFIDENCE if self._lacks_trees else SPARSE_MIN_CONFIDENCE
        threshold = checked_probability(min_confidence, "min_confidence")
        if self._replacement_weights is None or not len(self._rows):
            return []
        parsed = Parsed(self._layout, self._rows)
        if self._lacks_trees:
            wanted = may_take_part(self._rows, nominals=bool(nominals))
            if not wanted.any():
                return []
            excerpt = self._excerpt(wanted)
            parsed = Parsed(*excerpt.with_trees(), excerpt.second_opinion())
        return find_replacements(
            self._layout,
            self._rows,
            parsed,
            self._replacement_weights,
            min_confidence=threshold,
            nominals=bool(nominals),
        )

    def explain(self, cluster: Cluster | SupportsIndex) -> list[Evidence]:
        """The relations that hold a cluster together, the heaviest first. It needs `method="copa"`."""
        number: Any = cluster.id if isinstance(cluster, Cluster) else cluster
        if not is_integer(number) or not 0 <= number < len(self.clusters):
            raise UsageError(f"This result has no cluster {cluster!r}. Give one of its clusters, or its id.")
        if isinstance(cluster, Cluster) and cluster.mentions != self.clusters[number].mentions:
            raise UsageError(f"{cluster!r} belongs to another result. Give one of this result's clusters.")
        return self._explainer.evidence_for(self.clusters[number].mentions)

    @lazy_attribute
    def _explainer(self) -> Explainer:
        if self._edges is None:
            raise UsageError('Only COPA keeps its relations. Resolve the text with load(method="copa").')
        return Explainer(self._edges)

    def to_document(self) -> Document:
        """A copy of the input document with these clusters, heads and entity types, in its own unit."""
        from fastcoref._record import resolved

        unit = "token_" if self._layout.counts_tokens else ""
        spans, heads = spans_in(self._rows, unit), spans_in(self._rows, f"head_{unit}")
        types = (ENTITY_TYPES[number] for number in self._rows["entity_type"].tolist())
        return dataclasses.replace(
            resolved(self.document, self._layout, self._rows, self.error),
            heads=dict(zip(spans, heads, strict=True)),
            entity_types={span: name for span, name in zip(spans, types, strict=True) if name},
        )

    def to_records(self) -> list[dict[str, Any]]:
        """A flat row for each mention, cluster by cluster. `antecedent` is the number of another row."""
        return mention_records(self._layout, self._rows)

    def to_dict(self, details: bool = False) -> dict[str, Any]:
        """The JSON record. With `details`, its "mentions" are the rows of `to_records`."""
        from fastcoref._record import to_dict

        return to_dict(self.document, self._layout, self._rows, self.error, details=details)

    @classmethod
    def from_dict(cls, record: Mapping[str, Any], *, text_field: str | None = None) -> "Resolution":
        """The result that a JSON record describes. The shipped models supply what the record leaves out."""
        from fastcoref._engine.annotated import default_replacement_weights
        from fastcoref._record import from_record

        return cls(
            *from_record(record, text_field),
            optimal=False,
            replacement_weights=default_replacement_weights(),
            lacks_trees=True,  # so that it is rewritten as the default model's own result is
        )

    def to_html(self, *, gold: Iterable[Iterable[Sequence[int]]] | Literal[False] | None = None) -> str:
        """A self-contained page. It marks differences from `gold`, by default the document's own clusters."""
        from fastcoref._view import content, page

        return page.page_of([content.content_of(self._shown(), gold)])

    def _repr_html_(self) -> str | None:
        from fastcoref._view.page import frame_of

        return frame_of(self._shown())

    def _shown(self) -> "Shown":
        from fastcoref._view.shown import Shown

        rows = self._rows
        if self._lacks_trees:
            rows = rows.copy()
            rows["role"] = self._excerpt(np.ones(len(rows), np.bool_)).with_trees()[1]["role"]
        return Shown(self.document, self._layout, rows, self._edges, self.error)

    def _excerpt(self, wanted: Array) -> "Excerpt":
        from fastcoref._engine.trees import Excerpt

        return Excerpt(self._layout, self._rows, wanted)

    def __getstate__(self) -> dict[str, Any]:
        cached = ("tokens", "sentences", "clusters", "_explainer")
        return {name: value for name, value in vars(self).items() if name not in cached}

    def __repr__(self) -> str:
        if self.error is not None:
            return f"Resolution(error={self.error!r})"
        return f"Resolution(tokens={len(self._layout.token_starts)}, clusters={len(self.spans())})"
