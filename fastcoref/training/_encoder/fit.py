"""The training loop, which can be stopped and run again."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastcoref._core.text.lexicon import Lexicon
from fastcoref._util.atomic import atomic_write
from fastcoref.errors import InputError, UsageError
from fastcoref.training._encoder.corpus import SENTENCE, Corpus
from fastcoref.training._encoder.losses import class_loss, link_loss
from fastcoref.training._encoder.stream import Noise, Stream, Words
from fastcoref.training._encoder.student import Student

ROW = 1024  # tokens
LEAST_HEAD_SCORE = -2.5
TYPE_WEIGHT, TAG_WEIGHT, RELATION_WEIGHT = 0.15, 0.06, 0.04
WARM_UP, WEIGHT_DECAY, LARGEST_GRADIENT = 0.03, 0.03, 0.5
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
    steps_between_checkpoints: int = 500


class _Sampler:
    """Each row starts at a sentence. A step's rows depend only on the seed and the step's number."""

    def __init__(self, parts: Sequence[Part], bounds: Sequence[int], schedule: Schedule) -> None:
        self.parts, self.bounds, self.schedule = parts, bounds, schedule
        self.sentences = [np.flatnonzero(part.corpus.flags & SENTENCE) for part in parts]
        self.chances = {}
        for scheme in SCHEMES:
            shares = np.array([part.share * (scheme in part.corpus.labels) for part in parts])
            if not shares.any():
                raise InputError(f"No corpus has labels in the scheme {scheme!r}. Give one.")
            self.chances[scheme] = shares / shares.sum()

    def rows(self, step: int) -> tuple[Tensor, Tensor]:
        """The tokens of each row, scheme by scheme, and whether its labels are cheap."""
        random, rows, cheap = np.random.default_rng([self.schedule.seed, step]), [], []
        torch.manual_seed(int(random.integers(1 << 62)))
        for name, scheme in SCHEMES.items():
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
    student: Student, stream: Stream, at: Tensor, cheap: Tensor, scheme_loss: Callable[..., Tensor]
) -> Tensor:
    inputs = stream.inputs(at, Noise())
    states, vectors = student(inputs, cheap)
    tags, relations = stream.syntax[at].unbind(-1)
    total = TAG_WEIGHT * class_loss(student.tags(states), tags)
    total = total + RELATION_WEIGHT * class_loss(student.relations(states), relations)
    first = 0
    for name, scheme in SCHEMES.items():
        rows = slice(first, first := first + scheme.quarters * len(at) // 4)
        labels, words = stream.labels[name][at[rows]].long(), Words(*(own[rows] for own in inputs.words))
        total = total + TYPE_WEIGHT * class_loss(student.types(states[rows]), labels[..., -1])
        total = total + 2 * scheme_loss(
            student.linkers[name], scheme, states[rows], vectors[rows], words, labels
        )
    return total / at.numel()


def fit(
    student: Student,
    parts: Sequence[Part],
    lexicon: Lexicon,
    schedule: Schedule,
    checkpoint: Path,
    progress: Callable[[int, float], None] = lambda tokens, loss: None,
) -> None:
    """AdamW, at a rate that rises and then falls to nothing. It goes on from any checkpoint."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    stream = Stream([part.corpus for part in parts], student.vocabulary, lexicon, device)
    sampler, n_steps = (
        _Sampler(parts, stream.bounds, schedule),
        math.ceil(schedule.tokens / (schedule.rows * ROW)),
    )
    student.to(device).train()
    others = [weights for weights in student.parameters() if weights is not student.table]
    groups = [{"params": [student.table], "share": TABLE_RATE}, {"params": others, "share": 1.0}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-7, weight_decay=WEIGHT_DECAY, fused=True)
    run, first_step = [student.size, schedule.tokens, schedule.rate, schedule.rows, schedule.seed], 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, device, weights_only=True)
        if saved["run"] != run:
            raise UsageError(f"{checkpoint} belongs to a run with other settings. Use those, or remove it.")
        student.load_state_dict(saved["student"])
        optimiser.load_state_dict(saved["optimiser"])
        first_step = saved["step"]
    scheme_loss = torch.compile(
        _scheme_loss, dynamic=False, disable=not schedule.compiled or device.type != "cpu"
    )

    for step in range(first_step, n_steps):
        done = (step + 0.5) / n_steps
        for group in optimiser.param_groups:
            group["lr"] = group["share"] * schedule.rate * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
        at, cheap = sampler.rows(step)
        optimiser.zero_grad()
        loss = _loss(student, stream, at.to(device), cheap.to(device), scheme_loss)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(student.parameters(), LARGEST_GRADIENT, error_if_nonfinite=True)
        optimiser.step()
        if (step + 1) % schedule.steps_between_checkpoints == 0:
            state = {
                "run": run,
                "step": step + 1,
                "student": student.state_dict(),
                "optimiser": optimiser.state_dict(),
            }
            with atomic_write(checkpoint) as file:
                torch.save(state, file)
        progress((step + 1) * at.numel(), loss.item())
    student.cpu().eval()
