"""Which of a result's proposals are made, in the whole text or in a stretch of it."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fastcoref._answers.words import NAME, PRONOUN
from fastcoref._core.marks.aliases import shortens
from fastcoref._core.mentions.candidates import Form
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster, Mention
from fastcoref._rewriting import Replacement
from fastcoref._splits import SplitAntecedent
from fastcoref._util.arguments import checked_probability
from fastcoref._util.arrays import Array
from fastcoref.errors import UsageError

from .proposals import Proposal, Proposer
from .sources import Option, survey, weighed

# The defaults beside the model's own. A short name already says much, so lengthening one needs more.
PERSONS_MIN_CONFIDENCE, SHORT_NAME_MIN_CONFIDENCE = 0.5, 0.85
NAME_PREFERENCE = 0.1  # over a description

_BLANK_LINE = re.compile(r"(?:\r\n|\n|\r(?!\n))[^\S\r\n]*[\r\n]|[\f\u2029]")


class Choices(NamedTuple):
    """The keywords of `rewrite`."""

    min_confidence: float | None = None
    nominals: bool = False
    spare: bool = False
    persons: bool = False

    @classmethod
    def checked(cls, options: dict[str, Any]) -> "Choices":
        if unknown := options.keys() - set(cls._fields):
            raise UsageError(
                f"There is no option {min(unknown)!r}. The options are: {', '.join(cls._fields)}."
            )
        least, *switches = cls(**options)
        return cls(
            None if least is None else checked_probability(least, "min_confidence"), *map(bool, switches)
        )


class Resolved(NamedTuple):
    layout: Layout
    rows: Array
    clusters: list[Cluster]
    splits: list[SplitAntecedent]
    weights: Array | None
    min_confidence: float  # the model's default


def paragraph_starts(layout: Layout) -> list[int]:
    """In tokens. A blank line or another speaker begins one."""
    text, starts, _ = layout.as_read
    breaks = np.array([found.end() for found in _BLANK_LINE.finditer(text)], np.int32)
    firsts = {0, *starts.searchsorted(breaks).tolist(), *(start for start, _ in layout.labels)}
    if layout.token_speakers is not None:
        firsts.update((np.flatnonzero(np.diff(layout.token_speakers)) + 1).tolist())
    return sorted(firsts - {len(starts)})


def _options(result: Resolved, choices: Choices) -> list[Option]:
    if result.weights is None:
        return []
    found = survey(*result[:3], nominals=choices.nominals or choices.spare, short_names=choices.spare)
    return weighed(*found, result.weights)


def _proposals(
    result: Resolved, proposer: Proposer, options: list[Option], choices: Choices
) -> Iterator[Proposal]:
    def least(default: float) -> float:
        return default if choices.min_confidence is None else choices.min_confidence

    if choices.persons:
        yield from (own for own in proposer.persons() if own.confidence >= least(PERSONS_MIN_CONFIDENCE))
    usual = least(result.min_confidence)
    yield from (plurals := [own for own in proposer.plurals(result.splits) if own.confidence >= usual])
    if taken := {own.row for own in plurals}:
        options = [own for own in options if own.mention not in taken]
    yield from proposer.references(options, usual, 1.0 if choices.spare else NAME_PREFERENCE)
    yield from proposer.short_names(options, least(max(result.min_confidence, SHORT_NAME_MIN_CONFIDENCE)))


class Plan:
    """Spans count tokens."""

    def __init__(self, result: Resolved, choices: Choices) -> None:
        self._result, self.choices = result, choices
        proposer, self.options = Proposer(*result[:3]), _options(result, choices)
        self._proposals = sorted(_proposals(result, proposer, self.options, choices), key=_place)
        self._firsts = [own.mention.token_start for own in self._proposals]
        self.rows = proposer.rows
        self._order: list[int] = np.lexsort((-result.rows["token_end"], result.rows["token_start"])).tolist()
        self._row_firsts = [self.rows[number].token_start for number in self._order]

    def whole(self) -> list[Replacement]:
        layout = self._result.layout
        bounds = [*(paragraph_starts(layout) if self.choices.spare else [0]), len(layout.token_starts)]
        return placed((own for span in pairwise(bounds) for own in self.within(*span)), 0)

    def rows_within(self, start: int, end: int) -> list[int]:
        return self._order[bisect_left(self._row_firsts, start) : bisect_left(self._row_firsts, end)]

    def within(self, start: int, end: int) -> list[Proposal]:
        near = self._proposals[bisect_left(self._firsts, start) : bisect_left(self._firsts, end)]
        near = [
            own
            for own in near
            if all(start <= part.token_start and part.token_end <= end for part in _parts(own))
        ]
        return self._spared(near, start, end) if self.choices.spare and near else near

    def _bears_full_name(self, number: int) -> bool:
        cluster = self._result.clusters[self.rows[number].cluster]
        if cluster.name is None:
            return self.rows[number].kind != PRONOUN
        name = cluster._naming.borne[number - cluster.mentions[0]._row]
        return name is not None and shortens(cluster.name, name.text)

    def _spared(self, proposals: list[Proposal], start: int, end: int) -> list[Proposal]:
        """The first of each entity that is not named yet, and every "I" and "you"."""
        rows, numbers, chosen, named = self.rows, self.rows_within(start, end), [], set[object]()
        in_full = {(rows[own].cluster, rows[own].sentence) for own in numbers if self._bears_full_name(own)}
        described = {rows[own].cluster for own in numbers if rows[own].kind != PRONOUN}
        by_row = {  # never "The airline said the airline will hire"
            own.row: own
            for own in proposals
            if not own.members and (own.is_name or rows[own.row or 0].cluster not in described)
        }
        for number in numbers:
            row, proposal = rows[number], by_row.get(number)
            if proposal and row.form in (Form.FORM_I, Form.FORM_YOU):
                chosen.append(proposal)
            elif row.cluster in named:
                continue
            elif proposal and (row.cluster, row.sentence) not in in_full:
                chosen.append(proposal)
            elif row.kind != NAME and (row.cluster, row.sentence) not in in_full:
                continue
            named.add(row.cluster)
        for proposal in proposals:
            if proposal.members not in named and any(own.token_start < start for own in proposal.members):
                chosen.append(proposal)
                named.add(proposal.members)
        return sorted(chosen, key=_place)


def _place(proposal: Proposal) -> tuple[int, int]:
    return proposal.mention.start, -proposal.mention.end


def _parts(proposal: Proposal) -> list[Mention]:
    return [proposal.mention, *(verb for verb, _ in proposal.verbs)]


def placed(proposals: Iterable[Proposal], start: int) -> list[Replacement]:
    """In text order, and never overlapping. The new text begins at this character."""
    edits = [(*edit, own) for own in proposals for edit in ((own.mention, own.text), *own.verbs)]
    replacements, previous_end, shift = [], 0, -start
    for mention, text, proposal in sorted(edits, key=lambda edit: (edit[0].start, -edit[0].end)):
        if (first := mention.start) >= previous_end:
            new_span = first + shift, first + shift + len(text)
            replacements.append(Replacement(mention, proposal.source, text, *new_span, proposal.confidence))
            previous_end, shift = mention.end, new_span[1] - mention.end
    return replacements


def applied(text: str, replacements: list[Replacement], start: int, end: int) -> str:
    pieces = []
    for replacement in replacements:
        pieces += [text[start : replacement.mention.start], replacement.text]
        start = replacement.mention.end
    return "".join([*pieces, text[start:end]])
