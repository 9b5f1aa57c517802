"""A teacher as a scorer. It reads stretches that overlap, and the usual stages join them into a document."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from fastcoref._core.base.doc import Doc, TokenFlag
from fastcoref._core.mentions.candidates import SCORE_ONE, Described
from fastcoref._core.text.lexicon import Gender, Lexicon
from fastcoref._document import Span
from fastcoref._engine.scoring import Heads, Reading, Scored, Scorer
from fastcoref._util.arrays import Array
from fastcoref.training._encoder.linker import NEVER
from fastcoref.training._encoder.stream import Words, words_of
from fastcoref.training._loop import memory_errors
from fastcoref.training._teacher.base import even_cuts
from fastcoref.training._teacher.network import Teacher

STRETCH = 1024  # tokens. The linker sees each stretch with the one before it.
LEAST_HEAD_SCORE, LEAST_LINK_SCORE = -2.5, -8.0
MENTION_DTYPE = np.dtype([("start", np.int32), ("end", np.int32), ("score", np.int32)])
LINK_DTYPE = np.dtype([("later", np.int32), ("earlier", np.int32), ("score", np.int32)])


class Opinion(NamedTuple):
    """A link's two ends are numbers of mentions."""

    mentions: Array
    links: Array


def stretches(doc: Doc, longest: int) -> list[slice]:
    opens_sentence = doc.token_array()["flags"] & TokenFlag.SENTENCE_START > 0
    cuts = even_cuts(np.ones(doc.n_tokens, np.int64), opens_sentence, longest)
    return [slice(*bounds) for bounds in pairwise(cuts)]


@memory_errors()
@torch.no_grad()
def opinion_of(teacher: Teacher, lexicon: Lexicon, doc: Doc) -> Opinion:
    words, before = (
        words_of(doc, lexicon, teacher.centre.device),
        teacher.centre.new_empty(0, teacher.base.width),
    )
    mentions, links, numbers = list[tuple[int, ...]](), [], dict[int, int]()  # the numbers are by head
    for place in stretches(doc, STRETCH):
        own, first = teacher.base(teacher.base.windows(doc, place), {}), place.start - len(before)
        states, before = torch.cat([before, own]), own
        seen = Words(*(values[:, first : place.stop] for values in words))
        found = teacher(states, seen, torch.zeros_like(states[:, 0]), LEAST_HEAD_SCORE)
        heads = first + found.heads[0]
        starts, lasts = heads - found.sides[0][0].argmax(-1), heads + found.sides[1][0].argmax(-1)
        columns = (
            heads,
            starts,
            lasts + 1,
            found.g[0, found.heads[0]],
            heads[found.shortlist[0]],
            found.rounds[-1][0],
        )
        chosen = (values[found.valid[0] & (heads >= place.start)].tolist() for values in columns)
        for head, start, end, g, antecedents, scores in zip(*chosen, strict=True):
            numbers[head] = len(mentions)
            mentions.append((start, end, round(g * SCORE_ONE)))
            links += [
                (numbers[head], numbers[earlier], round(score * SCORE_ONE))
                for earlier, score in zip(antecedents, scores, strict=True)
                if score > max(NEVER / 2, LEAST_LINK_SCORE) and earlier in numbers
            ]
    return Opinion(np.array(mentions, MENTION_DTYPE), np.array(links, LINK_DTYPE))


def _nested(mentions: Array) -> Iterator[tuple[Span, int]]:
    """Spans with their numbers. Of two that are equal or cross, the likelier stands."""
    spans, ends_at, starts_at = mentions[["start", "end"]].tolist(), dict[int, int](), dict[int, int]()
    taken = set[Span]()
    for number in np.argsort(-mentions["score"], kind="stable").tolist():
        start, end = spans[number]
        inside = range(start + 1, end)
        if (start, end) not in taken and all(
            ends_at.get(token, end) <= end and starts_at.get(token, start) >= start for token in inside
        ):
            taken.add((start, end))
            ends_at[start], starts_at[end] = (
                max(ends_at.get(start, end), end),
                min(starts_at.get(end, start), start),
            )
            yield (start, end), number


class TeacherScorer(NamedTuple):
    opinion_of: Callable[[Doc], Opinion]
    encoder: Scorer  # it describes the mentions, and scores those that only a hint proposes

    def read(self, doc: Doc) -> "TeacherReading":
        return TeacherReading(self.opinion_of(doc), self.encoder.read(doc))


class TeacherReading:
    def __init__(self, opinion: Opinion, encoded: Reading) -> None:
        self._opinion, self._encoded, self._numbers = opinion, encoded, dict(_nested(opinion.mentions))

    def set_gender(self, name: Span, gender: Gender) -> None:
        self._encoded.set_gender(name, gender)

    def heads(self) -> Heads:
        return self._encoded.heads().replaced_by(self._numbers)

    def heads_of(self, mentions: Iterable[Span]) -> list[Span]:
        return self._encoded.heads_of(mentions)

    def ruled(self, scored: Scored) -> Scored:
        return self._encoded.ruled(scored)

    def describe(self, scored: Scored, clusters: Array) -> Described:
        return self._encoded.describe(scored, clusters)

    def score(self, heads: Heads) -> Scored:
        (mentions, links), own = self._opinion, self._encoded.score(heads)
        spans = own.candidates.array()[["start", "end"]].tolist()
        numbers = np.array([self._numbers.get(span, -1) for span in spans], np.int32)
        known, candidates = numbers >= 0, np.full(len(mentions), -1, np.int32)
        candidates[numbers[known]] = np.flatnonzero(known)
        head_scores = own.head_scores.copy()
        head_scores[known] = mentions["score"][numbers[known]]

        # The two may order nested mentions differently.
        earlier, later = np.sort([candidates[links["earlier"]], candidates[links["later"]]], axis=0)
        own_later = np.repeat(np.arange(len(spans), dtype=np.int32), np.diff(own.bounds))
        is_taught, is_own = earlier >= 0, ~(known[own_later] & known[own.antecedents])
        later, earlier, scores = (
            np.concatenate([taught[is_taught], encoded[is_own]])
            for taught, encoded in (
                (later, own_later),
                (earlier, own.antecedents),
                (links["score"], own.link_scores),
            )
        )
        order = np.lexsort((-earlier, later))
        bounds = later[order].searchsorted(np.arange(len(spans) + 1)).astype(np.int32)
        return Scored(own.candidates, bounds, earlier[order], head_scores, scores[order])
