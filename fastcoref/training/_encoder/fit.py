"""Trains a student on a mixture of labelled corpora."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastcoref._core.text.lexicon import Lexicon
from fastcoref.errors import InputError
from fastcoref.training._encoder.corpus import DOUBTED, SENTENCE, Corpus
from fastcoref.training._encoder.losses import class_loss, link_loss
from fastcoref.training._encoder.stream import Noise, Stream, Words
from fastcoref.training._encoder.student import Student
from fastcoref.training._loop import Group, Loop, Watch, best_device

ROW = 1024  # tokens
LEAST_HEAD_SCORE = -2.5
TYPE_WEIGHT, TAG_WEIGHT, RELATION_WEIGHT = 0.4, 0.04, 0.02
WEIGHT_DECAY, LARGEST_GRADIENT = 0.05, 0.5
TABLE_RATE, TRANSFORMER_RATE = 1 / 2, 1 / 8  # of the others' rate
LEAST_MUON_WIDTH = 16
CALIBRATION_STEPS = 8


class Scheme(NamedTuple):
    singletons: bool
    quarters: int  # its share of a step's rows
    density: float  # candidates for each token


SCHEMES = {"ontogum": Scheme(False, 3, 0.25), "gum": Scheme(True, 1, 0.375)}


class Part(NamedTuple):
    corpus: Corpus
    share: float  # of the rows of each scheme that it has labels for


class Schedule(NamedTuple):
    tokens: int  # to read in all
    rate: float = 2e-3
    rows: int = 4  # in a step; a multiple of four
    seed: int = 0
    compiled: bool = True  # on a CPU that takes a few minutes, and then saves a third of the time
    muon: bool = True  # for the matrices that were not pretrained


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

    def rows(self, step: int) -> Tensor:
        """The tokens of each row, scheme by scheme."""
        random, rows = np.random.default_rng([self.schedule.seed, step]), []
        for name, scheme in self.schemes.items():
            for number in random.choice(
                len(self.parts), scheme.quarters * self.schedule.rows // 4, p=self.chances[name]
            ):
                start, end = self.bounds[number : number + 2]
                rows.append(start + (random.choice(self.sentences[number]) + np.arange(ROW)) % (end - start))
        return torch.as_tensor(np.array(rows))


def _scheme_loss(
    linker: torch.nn.Module,
    scheme: Scheme,
    states: Tensor,
    vectors: Tensor,
    words: Words,
    labels: Tensor,
    chances: Tensor | None,
    weights: Tensor,
) -> Tensor:
    links = linker(states, vectors, words, int(scheme.density * ROW), LEAST_HEAD_SCORE, labels[..., 0] >= 0)
    return link_loss(links, words, labels, scheme.singletons, chances, weights)


def _loss(
    student: Student,
    stream: Stream,
    at: Tensor,
    schemes: Mapping[str, Scheme],
    scheme_loss: Callable[..., Tensor],
) -> Tensor:
    inputs = stream.inputs(at, Noise())
    states, vectors = student(inputs)
    tags, relations = stream.syntax[at].unbind(-1)
    total = TAG_WEIGHT * class_loss(student.tags(states), tags)
    total = total + RELATION_WEIGHT * class_loss(student.relations(states), relations)
    total = total + TYPE_WEIGHT * class_loss(student.types(states), stream.types[at])
    first = 0
    for name, scheme in schemes.items():
        rows = slice(first, first := first + scheme.quarters * len(at) // 4)
        labels, words = stream.labels[name][at[rows]].long(), Words(*(own[rows] for own in inputs.words))
        chances = stream.chances[at[rows]].long() if name == DOUBTED else None
        weights = stream.weights[stream.words[at[rows]].long()]
        total = total + 2 * scheme_loss(
            student.linkers[name], scheme, states[rows], vectors[rows], words, labels, chances, weights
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


def _groups(student: Student, schedule: Schedule) -> list[Group]:
    def kind_of(name: str, weights: Tensor) -> tuple[float, bool]:
        if name.startswith(("table", "transformer.")):
            return TABLE_RATE if name == "table" else TRANSFORMER_RATE, False
        is_looked_up = "facts" in name or "offsets" in name
        is_matrix = weights.dim() == 2 and min(weights.shape) >= LEAST_MUON_WIDTH and not is_looked_up
        return 1.0, schedule.muon and is_matrix and name.startswith(("lstm.", "linkers."))

    kinds = defaultdict(list)
    for name, weights in student.named_parameters():
        kinds[kind_of(name, weights)].append(weights)
    return [
        Group(own, share * schedule.rate, WEIGHT_DECAY, muon=muon) for (share, muon), own in kinds.items()
    ]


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
    scheme_loss = torch.compile(_scheme_loss, dynamic=False) if schedule.compiled else _scheme_loss
    for layer in student.transformer.layers if student.transformer and schedule.compiled else ():
        layer.compile(dynamic=False)
    n_steps, run = (
        math.ceil(schedule.tokens / (schedule.rows * ROW)),
        [student.size, schedule.rows, *settings],
    )
    student.train()
    Loop(checkpoint, run, schedule.seed, LARGEST_GRADIENT, watch, n_steps).run(
        _groups(student, schedule),
        lambda step: _loss(student, stream, sampler.rows(step).to(device), schemes, scheme_loss),
    )
    torch.manual_seed(schedule.seed)
    with torch.compiler.set_stance("force_eager"):
        student.calibrate(
            stream.inputs(sampler.rows(step).to(device), Noise()) for step in range(CALIBRATION_STEPS)
        )
    student.cpu()
