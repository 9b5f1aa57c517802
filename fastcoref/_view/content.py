"""What the page's script needs to know of one result, as columns of JSON."""

from collections import defaultdict
from typing import Any

import numpy as np

from fastcoref._core.clusters.output import FULL_CONFIDENCE, KINDS, REASONS
from fastcoref._document import Span
from fastcoref._explanation import Edges
from fastcoref._mentions import speaker_of
from fastcoref._resolution import Resolution
from fastcoref._util.arrays import Array
from fastcoref._view.gold import compare, gold_clusters

# By the enums of csrc/mentions.pxd and csrc/lexicon.pxd.
_NUMBERS = (None, "singular", "plural")
_GENDERS = (None, "male", "female", "neuter")
_ROLES = (
    *("subject", "object", "oblique", "possessor", "complement", "modifier", "predicate", "apposition"),
    *(None, None),
)
_NAMES = {"kind": KINDS, "reason": REASONS, "number": _NUMBERS, "gender": _GENDERS, "role": _ROLES}
_COPIED = ("cluster", "antecedent", "confidence", "sure_of_gender", *_NAMES)


class _Display:
    """The text as it is shown. JavaScript counts its UTF-16 units, where Python counts code points."""

    def __init__(self, result: Resolution) -> None:
        layout = result._layout
        self.text, self._counts_tokens = layout.text, layout.counts_tokens
        starts, ends = layout.token_starts, layout.token_ends
        if layout.counts_tokens and result.tokens:
            pieces = [word + gap for word, gap in zip(result.tokens, _gaps(result), strict=True)]
            self.text = "".join(pieces)
            starts = np.cumsum([0, *map(len, pieces[:-1])])
            ends = starts + (layout.token_ends - layout.token_starts)
        code_points = np.frombuffer(self.text.encode("utf-32-le", "surrogatepass"), "<u4")
        self._astral = np.flatnonzero(code_points > 0xFFFF)
        self.token_starts, self._token_ends = self._units(starts), self._units(ends)

    def _units(self, offsets: Array) -> Array:
        units: Array = offsets + self._astral.searchsorted(offsets)
        return units

    def columns(self, spans: list[Span]) -> tuple[list[int], list[int]]:
        """The starts and the ends of spans in the caller's unit."""
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        if self._counts_tokens:
            return self.token_starts[starts].tolist(), self._token_ends[ends - 1].tolist()
        return self._units(starts).tolist(), self._units(ends).tolist()


def _gaps(result: Resolution) -> list[str]:
    """What follows each token: the file's own spacing, or else a line for each sentence."""
    spacing = result.document.spacing
    if spacing is not None and len(spacing) == len(result.tokens):
        return spacing
    gaps = [" "] * len(result.tokens)
    for end in result._layout.sentence_bounds[1:].tolist():
        gaps[end - 1] = "\n"
    return gaps


def content_of(result: Resolution, gold: Any = None) -> dict[str, Any]:
    rows, layout, document, display = result._rows, result._layout, result.document, _Display(result)
    key = gold_clusters(result, gold)
    comparison = None if key is None else compare(result, key)
    unit = "token_" if layout.counts_tokens else ""
    spans = result._pairs(f"{unit}start", f"{unit}end") + (comparison.missed if comparison else [])
    starts, ends = display.columns(spans)
    title = [] if document.id is None else [str(document.id)]
    if document.part is not None:
        title.append(f"part {document.part}")
    return {
        "title": ", ".join(title),
        "error": None if result.error is None else str(result.error),
        "text": display.text,
        "turns": _turns(result, display),
        "entities": [[cluster.main._row, cluster.entity_type] for cluster in result.clusters],
        "names": _NAMES,
        "full_confidence": FULL_CONFIDENCE,
        "mentions": {
            "start": starts,
            "end": ends,
            "sentence": (layout.sentence_bounds.searchsorted(rows["head_token_start"], "right") - 1).tolist(),
            "same_head": _same_heads(result),
            **{name: rows[name].tolist() for name in _COPIED},
        },
        "speakers": _speakers(result),
        "relations": None if result._edges is None else _relations(rows, result._edges),
        "gold": comparison
        and {
            "entities": comparison.entities,
            "wrong_links": comparison.wrong_links,
            "missed_links": comparison.missed_links,
        },
    }


def _same_heads(result: Resolution) -> list[int]:
    """Whether each mention's head ends in the same word as its antecedent's."""
    heads = [
        result.text[start:end].casefold().split()[-1:]
        for start, end in result._pairs("head_start", "head_end")
    ]
    links = enumerate(result._rows["antecedent"].tolist())
    return [int(antecedent >= 0 and heads[mention] == heads[antecedent]) for mention, antecedent in links]


def _speakers(result: Resolution) -> dict[int, str]:
    places = result._rows[["head_token_start", "speaker_start", "speaker_end"]].tolist()
    speakers = (speaker_of(result._layout, *place) for place in places)
    return {mention: str(speaker) for mention, speaker in enumerate(speakers) if speaker is not None}


def _turns(result: Resolution, display: _Display) -> dict[int, str]:
    """Where each hinted speaker begins. A transcript has its labels in the text already."""
    layout = result._layout
    if layout.token_speakers is None or result.document.hints.get("speakers") is None:
        return {}
    firsts = np.flatnonzero(np.diff(layout.token_speakers, prepend=-1)).tolist()
    speakers = {int(display.token_starts[first]): layout.speaker_of(first) for first in firsts}
    return {start: "unknown" if name is None else str(name) for start, name in speakers.items()}


def _relations(rows: Array, edges: Edges) -> dict[int, list[tuple[str, float]]]:
    """Those of `explain` that hold both ends of each link. Calling it for each cluster would be quadratic."""
    from fastcoref._core.copa.relations import RELATIONS

    edges_of: dict[int, set[int]] = defaultdict(set)
    owners = np.repeat(np.arange(len(edges.weights)), np.diff(edges.bounds))
    for candidate, edge in zip(edges.members.tolist(), owners.tolist(), strict=True):
        edges_of[candidate].add(edge)
    candidates, relations = rows["candidate"].tolist(), {}
    for mention, antecedent in enumerate(rows["antecedent"].tolist()):
        if antecedent >= 0:
            shared = edges_of[candidates[mention]] & edges_of[candidates[antecedent]]
            relations[mention] = [
                (RELATIONS[edges.relations[edge]], round(float(edges.weights[edge]), 2))
                for edge in sorted(shared, key=lambda edge: (-edges.weights[edge], edge))
            ]
    return relations
