"""Which of a result's proposals are made, in the whole text or in a stretch of it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fastcoref._answers.words import NAME, PRONOUN
from fastcoref._core.answers.words import Row, Words, read_rows
from fastcoref._core.clusters.sources import weighed
from fastcoref._core.marks.aliases import shortens
from fastcoref._core.mentions.candidates import Form
from fastcoref._layout import Layout
from fastcoref._mentions import Cluster, Mention
from fastcoref._rewriting import Replacement
from fastcoref._splits import SplitAntecedent
from fastcoref._util.arguments import checked_probability
from fastcoref._util.arrays import Array
from fastcoref._util.caching import lazy_attribute
from fastcoref.errors import UsageError

from .proposals import Proposal, Proposer
from .sources import Option, survey

# The defaults beside the model's own. A short name already says much, so lengthening one needs more.
PERSONS_MIN_CONFIDENCE, SHORT_NAME_MIN_CONFIDENCE = 0.5, 0.85
NAME_PREFERENCE = 0.1  # over a description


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
    firsts = {0, *Words(layout).after_blank_lines(), *(start for start, _ in layout.labels)}
    if layout.token_speakers is not None:
        firsts.update((np.flatnonzero(np.diff(layout.token_speakers)) + 1).tolist())
    return sorted(firsts - {len(layout.token_starts)})


def _options(result: Resolved, choices: Choices) -> list[Option]:
    if result.weights is None or not result.clusters:
        return []
    found = survey(*result[:3], nominals=choices.nominals or choices.spare, short_names=choices.spare)
    return list(map(Option._make, weighed(*found, result.weights)))


def _proposals(
    result: Resolved, rows: list[Row], options: list[Option], choices: Choices
) -> Iterator[Proposal]:
    def least(default: float) -> float:
        return default if choices.min_confidence is None else choices.min_confidence

    usual = least(result.min_confidence)
    options = [own for own in options if own.confidence >= usual]
    has_persons = choices.persons and any(row.form in (Form.FORM_I, Form.FORM_YOU) for row in rows)
    if not (options or result.splits or has_persons):
        return
    proposer = Proposer(*result[:3], rows)
    if has_persons:
        yield from (own for own in proposer.persons() if own.confidence >= least(PERSONS_MIN_CONFIDENCE))
    yield from (plurals := [own for own in proposer.plurals(result.splits) if own.confidence >= usual])
    if taken := {own.row for own in plurals}:
        options = [own for own in options if own.mention not in taken]
    yield from proposer.references(options, usual, 1.0 if choices.spare else NAME_PREFERENCE)
    yield from proposer.short_names(options, least(max(result.min_confidence, SHORT_NAME_MIN_CONFIDENCE)))


class Plan:
    """Spans count tokens."""

    def __init__(self, result: Resolved, choices: Choices) -> None:
        self.result, self.choices = result, choices
        self.rows, self.options = read_rows(result.rows), _options(result, choices)
        self._proposals = sorted(_proposals(result, self.rows, self.options, choices), key=_place)
        self._firsts = [own.mention.token_start for own in self._proposals]

    @lazy_attribute
    def _order(self) -> list[tuple[int, int, int]]:
        """Each row's place, the outer first, and its number."""
        return sorted([(row.token_start, -row.token_end, number) for number, row in enumerate(self.rows)])

    def whole(self) -> list[Replacement]:
        if not self._proposals:
            return []
        layout = self.result.layout
        bounds = [*(paragraph_starts(layout) if self.choices.spare else [0]), len(layout.token_starts)]
        return placed((own for span in pairwise(bounds) for own in self.within(*span)), 0)

    def rows_within(self, start: int, end: int) -> list[int]:
        return [
            own[-1]
            for own in self._order[bisect_left(self._order, (start,)) : bisect_left(self._order, (end,))]
        ]

    def within(self, start: int, end: int) -> list[Proposal]:
        near = self._proposals[bisect_left(self._firsts, start) : bisect_left(self._firsts, end)]
        near = [
            own
            for own in near
            if all(start <= part.token_start and part.token_end <= end for part in _parts(own))
        ]
        return self._spared(near, start, end) if self.choices.spare and near else near

    def _bears_full_name(self, number: int) -> bool:
        cluster = self.result.clusters[self.rows[number].cluster]
        if cluster.name is None:
            return self.rows[number].kind != PRONOUN
        name = cluster._naming.borne[number - cluster.mentions[0]._row]
        return name is not None and shortens(cluster.name, name.text)

    def _spared(self, proposals: list[Proposal], start: int, end: int) -> list[Proposal]:
        """The first of each entity that is not named yet, and every "I" and "you"."""
        rows, numbers, chosen, named = self.rows, self.rows_within(start, end), [], set[object]()
        wanted = {rows[own.row].cluster for own in proposals if own.row is not None}
        numbers = [own for own in numbers if rows[own].cluster in wanted]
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
