"""GAP's measures (Webster et al. 2018): F1 over pairs of a pronoun and a name, by the pronoun's gender."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from fastcoref._document import Document, Span
from fastcoref.errors import InputError
from fastcoref.evaluation._alignment import compare_content
from fastcoref.evaluation._metrics import Tally, mean_scores
from fastcoref.evaluation._scorer import paired
from fastcoref.formats import _Resolved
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

    def add(self, key: Document, found: Document | _Resolved) -> None:
        """A mention that the response gives no head counts as its own."""
        response = found if isinstance(found, Document) else found.to_document()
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

    def report(self) -> dict[str, Any]:
        """`bias` is the feminine F1 over the masculine, or None if either is 0, as in GAP's own scorer."""
        scores = {group: _measures(counts) for group, counts in self._counts.items()}
        masculine, feminine = scores["masculine"]["f1"], scores["feminine"]["f1"]
        bias = feminine / masculine if masculine and feminine else None
        rows = self._counts["overall"].total() // 2  # each has two names
        return {**scores, "bias": bias, "settings": {"documents": rows}}


def score_gap(
    key: list[Document], response: list[Document], resolver: "Resolver", field: str | None = None
) -> dict[str, Any]:
    """Score any resolver's clusters. Files of text have no heads, so `resolver` parses for them."""
    scorer = GapScorer()
    for gold, found in paired(key, response, field)[0]:
        compare_content(gold, found)
        heads = resolver._find_heads(found, [span for cluster in found.clusters or () for span in cluster])
        scorer.add(gold, replace(found, heads=heads))
    return scorer.report()


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _measures(counts: Counter[tuple[bool, bool]]) -> dict[str, float]:
    right = counts[True, True]
    return mean_scores([Tally(right, right + counts[True, False], right, right + counts[False, True])])
