"""Trains a student on a mixture of labelled corpora."""

import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastcoref._core.text.lexicon import Lexicon
from fastcoref.errors import InputError
from fastcoref.training._encoder.corpus import SENTENCE, Corpus
from fastcoref.training._encoder.losses import class_loss, link_loss
from fastcoref.training._encoder.stream import Noise, Stream, Words
from fastcoref.training._encoder.student import Student
from fastcoref.training._loop import Group, Loop, Watch, best_device

ROW = 1024  # tokens
LEAST_HEAD_SCORE = -2.5
TYPE_WEIGHT, TAG_WEIGHT, RELATION_WEIGHT = 0.15, 0.06, 0.04
WEIGHT_DECAY, LARGEST_GRADIENT = 0.03, 0.5
TABLE_RATE = 1 / 3  # of the others' rate


class Scheme(NamedTuple):
    singletons: bool
    quarters: int  # its share of a step's rows
    density: float  # candidates for each token


SCHEMES = {"ontogum": Scheme(False, 3, 0.25), "gum": Scheme(True, 1, 0.35)}


class Part(NamedTuple):
    corpus: Corpus
    share: float  # of the rows of each scheme that it has labels for
    cheap: bool = False  # labelled by a fast model, and not by the teacher or by people


class Schedule(NamedTuple):
    tokens: int  # to read in all
    rate: float = 4e-3
    rows: int = 4  # in a step; a multiple of four
    seed: int = 0
    compiled: bool = True  # on a CPU that takes a few minutes, and then saves a third of the time


class _Sampler:
    """Each row starts at a sentence. A step's rows depend only on the seed and the step's number."""

    def __init__(
        self, parts: Sequence[Part], bounds: Sequence[int], schedule: Schedule, schemes: Mapping[str, Scheme]
    ) -> None:
        self.parts, self.bounds, self.schedule, self.schemes = parts, bounds, schedule, schemes
        self.sentences = [np.flatnonzero(part.corpus.flags & SENTENCE) for part in parts]
        self.chances = {}
        for scheme in schemes:
            shares = np.array([part.share * (scheme in part.corpus.labels) for part in parts])
            if not shares.any():
                raise InputError(f"No corpus has labels in the scheme {scheme!r}. Give one.")
            self.chances[scheme] = shares / shares.sum()

    def rows(self, step: int) -> tuple[Tensor, Tensor]:
        """The tokens of each row, scheme by scheme, and whether its labels are cheap."""
        random, rows, cheap = np.random.default_rng([self.schedule.seed, step]), [], []
        for name, scheme in self.schemes.items():
            for number in random.choice(
                len(self.parts), scheme.quarters * self.schedule.rows // 4, p=self.chances[name]
            ):
                start, end = self.bounds[number : number + 2]
                rows.append(start + (random.choice(self.sentences[number]) + np.arange(ROW)) % (end - start))
                cheap.append(self.parts[number].cheap)
        return torch.as_tensor(np.array(rows)), torch.as_tensor(cheap)


def _scheme_loss(
    linker: torch.nn.Module, scheme: Scheme, states: Tensor, vectors: Tensor, words: Words, labels: Tensor
) -> Tensor:
    links = linker(states, vectors, words, int(scheme.density * ROW), LEAST_HEAD_SCORE, labels[..., 0] >= 0)
    return link_loss(links, words, labels, scheme.singletons)


def _loss(
    student: Student,
    stream: Stream,
    at: Tensor,
    cheap: Tensor,
    schemes: Mapping[str, Scheme],
    scheme_loss: Callable[..., Tensor],
) -> Tensor:
    inputs = stream.inputs(at, Noise())
    states, vectors = student(inputs, cheap)
    tags, relations = stream.syntax[at].unbind(-1)
    total = TAG_WEIGHT * class_loss(student.tags(states), tags)
    total = total + RELATION_WEIGHT * class_loss(student.relations(states), relations)
    total = total + TYPE_WEIGHT * class_loss(student.types(states), stream.types[at])
    first = 0
    for name, scheme in schemes.items():
        rows = slice(first, first := first + scheme.quarters * len(at) // 4)
        labels, words = stream.labels[name][at[rows]].long(), Words(*(own[rows] for own in inputs.words))
        total = total + 2 * scheme_loss(
            student.linkers[name], scheme, states[rows], vectors[rows], words, labels
        )
    return total / at.numel()


@torch.no_grad()
def _keep_types(student: Student, stream: Stream) -> None:
    """A mention with no type in its labels gets the student's own, so that the types are not forgotten."""
    student.eval()
    for at in torch.arange(stream.bounds[-1], device=stream.device).split(ROW):
        types = student.types(student(stream.inputs(at[None]))[0][0]).argmax(-1)
        for labels in stream.labels.values():
            lacks_type = (labels[at, 0] >= 0) & (stream.types[at] < 0)
            stream.types[at[lacks_type]] = types[lacks_type].to(labels.dtype)


def fit(
    student: Student,
    parts: Sequence[Part],
    lexicon: Lexicon,
    schedule: Schedule,
    checkpoint: Path,
    watch: Watch = lambda step, n_steps, loss: None,
    schemes: Mapping[str, Scheme] = SCHEMES,
    settings: Sequence[object] = (),
) -> None:
    """It goes on from a checkpoint of the same schedule and `settings`."""
    device = best_device()
    stream = Stream([part.corpus for part in parts], student.vocabulary, lexicon, device)
    sampler = _Sampler(parts, stream.bounds, schedule, schemes)
    student.to(device)
    if "gum" not in schemes:  # whose labels have the types
        _keep_types(student, stream)
    is_compiled = schedule.compiled and device.type == "cpu"
    scheme_loss = torch.compile(_scheme_loss, dynamic=False) if is_compiled else _scheme_loss

    def loss_at(step: int) -> Tensor:
        at, cheap = sampler.rows(step)
        return _loss(student, stream, at.to(device), cheap.to(device), schemes, scheme_loss)

    others = [weights for weights in student.parameters() if weights is not student.table]
    groups = [
        Group([student.table], TABLE_RATE * schedule.rate, WEIGHT_DECAY),
        Group(others, schedule.rate, WEIGHT_DECAY),
    ]
    n_steps, run = (
        math.ceil(schedule.tokens / (schedule.rows * ROW)),
        [student.size, schedule.rows, *settings],
    )
    student.train()
    Loop(checkpoint, run, schedule.seed, LARGEST_GRADIENT, watch, n_steps).run(groups, loss_at)
    student.cpu().eval()
