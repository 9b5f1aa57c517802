"""The result of resolving one document."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex

import numpy as np

from fastcoref._answers.explaining import Explainer
from fastcoref._core.clusters.output import ENTITY_TYPES, MENTION_DTYPE, span_lists
from fastcoref._document import Document, Span
from fastcoref._engine.model import Model
from fastcoref._explanation import Edges, Evidence
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster, Mention, clusters_in, mention_records, spans_in
from fastcoref._store.model_file import DEFAULT_MODEL
from fastcoref._util.arguments import is_integer
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute
from fastcoref.errors import FastcorefError, UsageError

if TYPE_CHECKING:
    # These are imported on first use, since `spans()` needs none of them.
    from fastcoref._answers.passages import Outline
    from fastcoref._answers.rewriting.plan import Plan
    from fastcoref._passages import Passage
    from fastcoref._quotations import Quotation
    from fastcoref._renaming import Renamed
    from fastcoref._rewriting import Replacement
    from fastcoref._splits import SplitAntecedent
    from fastcoref._view.shown import Shown

_COMPUTED = ("tokens", "sentences", "clusters", "quotations", "split_antecedents", "_explainer", "_prepared")


class Resolution:
    """The clusters of a document. It holds a few arrays, and builds lists and objects when they are read."""

    def __init__(
        self,
        document: Document,
        layout: Layout,
        rows: Array,
        *,
        optimal: bool,
        edges: Edges | None = None,
        model: Model | None = None,
        error: FastcorefError | None = None,
    ) -> None:
        self.document = document
        self.optimal = optimal
        self.error = error
        self._layout = layout
        self._edges = edges
        self._model_name = model.name if model and model.name != DEFAULT_MODEL else None
        self._replacement_weights = model.rewriting.weights if model else None
        self._min_confidence = model.rewriting.least if model else 1.0
        self._rows = np.asarray(rows)  # of MENTION_DTYPE, by cluster and then in text order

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
        return self._layout.tokens()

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
        return span_lists(self._rows, False)

    def token_spans(self) -> list[list[Span]]:
        """Each cluster's mentions as (start, end) in tokens, with the end exclusive."""
        return span_lists(self._rows, True)

    @lazy_attribute
    def quotations(self) -> list["Quotation"]:
        """Direct speech and the turns of a transcript, in text order."""
        from fastcoref._answers.quotations import quotations_in

        return quotations_in(self._layout, self._rows, self.clusters)

    @lazy_attribute
    def split_antecedents(self) -> list["SplitAntecedent"]:
        """Plurals that take up two earlier entities, as in "Anna met Tom. They left."."""
        from fastcoref._answers.splits import split_antecedents_in

        return split_antecedents_in(self._layout, self._rows)

    def rewrite(
        self,
        *,
        min_confidence: float | None = None,
        nominals: bool = False,
        spare: bool = False,
        persons: bool = False,
    ) -> str:
        """The text with its `replacements` made, and every other character unchanged."""
        from fastcoref._answers.rewriting.plan import applied

        made = self.replacements(
            min_confidence=min_confidence, nominals=nominals, spare=spare, persons=persons
        )
        return applied(self.text, made, 0, len(self.text))

    def replacements(
        self,
        *,
        min_confidence: float | None = None,
        nominals: bool = False,
        spare: bool = False,
        persons: bool = False,
    ) -> list["Replacement"]:
        """The third-person pronouns that a name or description can replace, in text order.

        With `nominals`, a name also replaces a description such as "the company". With `persons`, it also
        replaces "I" and "you". With `spare`, each entity is named once in a paragraph, in full.
        """
        return self._plan(
            min_confidence=min_confidence, nominals=nominals, spare=spare, persons=persons
        ).whole()

    def passage(self, start: int, end: int, **options: Any) -> "Passage":
        """These characters of the text, rewritten to stand alone. It takes the options of `rewrite`."""
        if not (is_integer(start) and is_integer(end) and 0 <= start <= end <= len(self.text)):
            raise UsageError(f"({start!r}, {end!r}) is not a span of the text's {len(self.text)} characters.")
        return self._outline(options).passage(int(start), int(end))

    def passages(
        self, size: int = 200, overlap: int = 0, length: Callable[[str], float] | None = None, **options: Any
    ) -> list["Passage"]:
        """All that a reader sees, in passages whose plain text has at most `size` words, or `length`."""
        from fastcoref._answers.cutting import check_sizes, passages_in

        check_sizes(size, overlap, length)
        return passages_in(self._outline(options), size, overlap, length)

    def rename(self, names: Mapping[Any, str]) -> "Renamed":
        """The text with every name of these clusters or names replaced. Check its `leftovers`."""
        from fastcoref._answers.renaming import renamed

        return renamed(self._layout, self.clusters, names)

    @lazy_attribute
    def _prepared(self) -> dict[object, Any]:
        """Plans by their choices, and outlines by their plans, since each costs a pass over the document."""
        return {}

    def _plan(self, **options: Any) -> "Plan":
        from fastcoref._answers.rewriting.plan import Choices, Plan, Resolved

        if (choices := Choices.checked(options)) not in self._prepared:
            parts = self._layout, self._rows, self.clusters, self.split_antecedents
            resolved = Resolved(*parts, self._replacement_weights, self._min_confidence)
            self._prepared[choices] = Plan(resolved, choices)
        plan: Plan = self._prepared[choices]
        return plan

    def _outline(self, options: dict[str, Any]) -> "Outline":
        from fastcoref._answers.passages import Outline

        plan = self._plan(**{"spare": True, **options})
        outline: Outline = self._prepared.get(plan) or Outline(plan)
        self._prepared[plan] = outline
        return outline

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
        unit = "token_" if self._layout.counts_tokens else ""
        spans, heads = spans_in(self._rows, unit), spans_in(self._rows, f"head_{unit}")
        types = (ENTITY_TYPES[number] for number in self._rows["entity_type"].tolist())
        return dataclasses.replace(
            self._as_resolved(),
            heads=dict(zip(spans, heads, strict=True)),
            split_antecedents=self._split_spans(in_tokens=self._layout.counts_tokens) or (),
            entity_types={span: name for span, name in zip(spans, types, strict=True) if name},
        )

    def _as_resolved(self) -> Document:
        from fastcoref._resolution.record import resolved

        return resolved(self.document, self._layout, self._rows, self.error, self._model_name)

    def _split_spans(self, *, in_tokens: bool) -> list[tuple[Span, list[Span]]]:
        def span(own: Mention) -> Span:
            return (own.token_start, own.token_end) if in_tokens else (own.start, own.end)

        return [(span(own.mention), list(map(span, own.members))) for own in self.split_antecedents]

    def to_records(self) -> list[dict[str, Any]]:
        """A flat row for each mention, cluster by cluster. `antecedent` is the number of another row."""
        return mention_records(self._layout, self._rows)

    def to_dict(self, details: bool = False) -> dict[str, Any]:
        """The JSON record. `details` adds "mentions", the rows of `to_records`, and "quotations"."""
        from fastcoref._resolution.record import to_dict

        makers = self._details() if details else {}
        return to_dict(self._as_resolved(), self._layout, self.error, makers)

    def _details(self) -> dict[str, Callable[[], object]]:
        return {"mentions": self.to_records, "quotations": lambda: [own._record() for own in self.quotations]}

    @classmethod
    def from_dict(cls, record: Mapping[str, Any], *, text_field: str | None = None) -> "Resolution":
        """The result that a JSON record describes. The shipped models supply what the record leaves out."""
        from fastcoref._resolution.record import from_record

        return cls._described(*from_record(record, text_field))

    @classmethod
    def _of_clusters(cls, document: Document) -> "Resolution":
        from fastcoref._resolution.record import described

        return cls._described(*described(document, document.clusters, None, inclusive=False))

    @classmethod
    def _described(cls, document: Document, layout: Layout, rows: Array, model: Model) -> "Resolution":
        return cls(document, layout, rows, optimal=False, model=model)

    def to_html(self, *, gold: Iterable[Iterable[Sequence[int]]] | Literal[False] | None = None) -> str:
        """A self-contained page. It marks differences from `gold`, by default the document's own clusters."""
        from fastcoref._view import content, page

        return page.page_of([content.content_of(self._shown(), gold)])

    def _repr_html_(self) -> str | None:
        from fastcoref._view.page import frame_of

        return frame_of(self._shown())

    def _shown(self) -> "Shown":
        from fastcoref._view.shown import Shown

        return Shown(self.document, self._layout, self._rows, self._edges, self.error, self.quotations)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _COMPUTED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        from fastcoref._resolution.migration import up_to_date

        vars(self).update(state if "_min_confidence" in state else up_to_date(state))

    def __repr__(self) -> str:
        if self.error is not None:
            return f"Resolution(error={self.error!r})"
        return f"Resolution(tokens={len(self._layout.token_starts)}, clusters={len(self.spans())})"
