"""GAP's measures (Webster et al. 2018): F1 over pairs of a pronoun and a name, by the pronoun's gender."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fastcoref._document import Document, Span
from fastcoref.errors import InputError
from fastcoref.evaluation._alignment import compare_content, pair_documents
from fastcoref.evaluation._fields import response_field, with_field
from fastcoref.formats._gap import question_of

if TYPE_CHECKING:
    from fastcoref._resolver import Resolver

_GENDERS = {
    **dict.fromkeys(("he", "him", "his"), "masculine"),
    **dict.fromkeys(("she", "her", "hers"), "feminine"),
}
GROUPS = ("overall", "masculine", "feminine")


def is_gap(document: Document) -> bool:
    return document.source is not None and document.source.format == "gap"


class GapScorer:
    """A name is predicted if the head of a mention in the pronoun's cluster overlaps it."""

    def __init__(self) -> None:
        self._counts: dict[str, Counter[tuple[bool, bool]]] = {group: Counter() for group in GROUPS}
        self._documents = 0

    def add(self, key: Document, response: Document) -> None:
        """A mention that the response gives no head counts as its own."""
        pronoun, names = question_of(key)
        word = (key.text or "")[slice(*pronoun)]
        if word.lower() not in _GENDERS:
            raise InputError(f"{key._label()}: GAP's pronouns are {', '.join(_GENDERS)}, not {word!r}")
        cluster = next((cluster for cluster in response.clusters or () if pronoun in cluster), [])
        heads = [response.heads.get(span, span) for span in cluster if span != pronoun]
        for name, refers in names:
            outcome = refers, any(_overlap(head, name) for head in heads)
            self._counts["overall"][outcome] += 1
            self._counts[_GENDERS[word.lower()]][outcome] += 1
        self._documents += 1

    def report(self) -> dict[str, Any]:
        """`bias` is the feminine F1 over the masculine, or None if either is 0, as in GAP's own scorer."""
        scores = {group: _measures(counts) for group, counts in self._counts.items()}
        masculine, feminine = scores["masculine"]["f1"], scores["feminine"]["f1"]
        bias = feminine / masculine if masculine and feminine else None
        return {**scores, "bias": bias, "settings": {"documents": self._documents}}


def score_gap(
    key: list[Document], response: list[Document], resolver: "Resolver", field: str | None = None
) -> dict[str, Any]:
    """Score any resolver's clusters. Files of text have no heads, so `resolver` parses for them."""
    scorer = GapScorer()
    pairs = pair_documents(key, response)
    name = field or response_field(pairs)
    for gold, found in pairs:
        compare_content(gold, found)
        clusters = with_field(found, name).clusters or []
        heads = resolver._find_heads(found, [span for cluster in clusters for span in cluster])
        scorer.add(gold, replace(found, clusters=clusters, heads=heads))
    return scorer.report()


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _measures(counts: Counter[tuple[bool, bool]]) -> dict[str, float]:
    right = counts[True, True]
    gold, predicted = right + counts[True, False], right + counts[False, True]
    if not right:
        return {"recall": 0.0, "precision": 0.0, "f1": 0.0}
    return {"recall": right / gold, "precision": right / predicted, "f1": 2 * right / (gold + predicted)}
