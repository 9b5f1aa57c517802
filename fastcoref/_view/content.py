"""What the page's script needs to know of one result, as columns of JSON."""

from collections import defaultdict
from typing import Any

import numpy as np

from fastcoref._core.clusters.output import FULL_CONFIDENCE, KINDS, REASONS
from fastcoref._document import Span
from fastcoref._explanation import Edges
from fastcoref._mentions import clusters_in, spans_in, speaker_of
from fastcoref._util.arrays import Array
from fastcoref._view.gold import compare, gold_clusters
from fastcoref._view.shown import Shown

# By the enums of csrc/mentions/candidates.pxd and csrc/text/lexicon.pxd.
_NUMBERS = (None, "singular", "plural")
_GENDERS = (None, "male", "female", "neuter")
_ROLES = (
    *("subject", "object", "oblique", "possessor", "complement", "modifier", "predicate", "apposition"),
    *(None, None),
)
_NAMES = {"kind": KINDS, "reason": REASONS, "number": _NUMBERS, "gender": _GENDERS, "role": _ROLES}
LONGEST_SPEAKER = 40  # characters
_COPIED = ("cluster", "antecedent", "confidence", "sure_of_gender", *_NAMES)


class _Display:
    """The text as it is shown. JavaScript counts its UTF-16 units, where Python counts code points."""

    def __init__(self, result: Shown) -> None:
        layout = result.layout
        self.text, self._counts_tokens = layout.text, layout.counts_tokens
        starts, ends = layout.token_starts, layout.token_ends
        if layout.counts_tokens and len(starts):
            pieces = [word + gap for word, gap in zip(layout.words(), _gaps(result), strict=True)]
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


def _gaps(result: Shown) -> list[str]:
    """What follows each token: the file's own spacing, or else a line for each sentence."""
    spacing = result.document.spacing
    if spacing is not None and len(spacing) == len(result.layout.token_starts):
        return spacing
    gaps = [" "] * len(result.layout.token_starts)
    for end in result.layout.sentence_bounds[1:].tolist():
        gaps[end - 1] = "\n"
    return gaps


def content_of(result: Shown, gold: Any = None) -> dict[str, Any]:
    rows, layout, document, display = result.rows, result.layout, result.document, _Display(result)
    key = gold_clusters(result, gold)
    comparison = None if key is None else compare(result, key)
    spans = result.spans() + (comparison.missed if comparison else [])
    starts, ends = display.columns(spans)
    title = [] if document.id is None else [str(document.id)]
    if document.part is not None:
        title.append(f"part {document.part}")
    return {
        "title": ", ".join(title),
        "error": None if result.error is None else str(result.error),
        "text": display.text,
        "turns": _turns(result, display),
        "speeches": _speeches(result, display),
        "entities": [[own.main._row, own.entity_type, own.name] for own in clusters_in(layout, rows)],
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
        "relations": None if result.edges is None else _relations(rows, result.edges),
        "gold": comparison
        and {
            "entities": comparison.entities,
            "wrong_links": comparison.wrong_links,
            "missed_links": comparison.missed_links,
        },
    }


def _same_heads(result: Shown) -> list[int]:
    """Whether each mention's head ends in the same word as its antecedent's."""
    heads = [
        result.layout.text[start:end].casefold().split()[-1:] for start, end in spans_in(result.rows, "head_")
    ]
    links = enumerate(result.rows["antecedent"].tolist())
    return [int(antecedent >= 0 and heads[mention] == heads[antecedent]) for mention, antecedent in links]


def _speakers(result: Shown) -> dict[int, str]:
    places = result.rows[["head_token_start", "speaker_start", "speaker_end"]].tolist()
    speakers = (speaker_of(result.layout, *place) for place in places)
    return {mention: str(speaker) for mention, speaker in enumerate(speakers) if speaker is not None}


def _turns(result: Shown, display: _Display) -> dict[int, str]:
    """Where each hinted speaker begins. A transcript has its labels in the text already."""
    layout = result.layout
    if layout.token_speakers is None or result.document.hints.get("speakers") is None:
        return {}
    firsts = np.flatnonzero(np.diff(layout.token_speakers, prepend=-1)).tolist()
    speakers = {int(display.token_starts[first]): layout.speaker_of(first) for first in firsts}
    return {start: "unknown" if name is None else str(name) for start, name in speakers.items()}


def _speeches(result: Shown, display: _Display) -> dict[int, str]:
    """Where each quotation begins, and who speaks it. A turn has its label already."""
    speeches = {}
    spoken = set(result.layout.notes.speeches[["start", "end"]].tolist())
    for own in result.quotations:
        if (tokens := result.layout.tokens_at((own.start, own.end))) in spoken:
            stand_in = own.cluster.main if own.cluster else own.mention
            name = own.speaker or (stand_in and " ".join(stand_in.text.split())[:LONGEST_SPEAKER])
            speeches[int(display.token_starts[tokens[0]])] = str(name or "unknown")
    return speeches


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
