"""What the network is trained toward. Each loss is a sum over the tokens of some rows."""

import torch
from torch import Tensor
from torch.nn import functional

from fastcoref.training._encoder.linker import NEVER, Links
from fastcoref.training._encoder.pairs import take
from fastcoref.training._encoder.stream import Words

SIDE_WEIGHT = 0.5
EARLY_WEIGHT = 0.3  # of the shortlist's scores, and of each round but the last


def link_loss(links: Links, words: Words, labels: Tensor, singletons: bool) -> Tensor:
    """`labels` is [row, token, field], and a piece of a row may hold only part of a cluster."""
    back, left, right, _ = take(labels, links.heads).unbind(-1)
    true, cluster, piece = back >= 0, links.heads - back, take(words.piece, links.heads)
    together = true[:, :, None] & true[:, None] & (cluster[:, :, None] == cluster[:, None])
    together = together & (piece[:, :, None] == piece[:, None])
    counts = true if singletons else together.sum(-1) > 1
    targets = torch.zeros_like(links.g).scatter(1, links.heads, counts.float())
    total = functional.binary_cross_entropy_with_logits(links.g, targets, reduction="sum")

    for scores, reach in zip(links.sides, (left, right), strict=True):
        logs = scores.log_softmax(-1).gather(-1, reach.clamp(0, scores.shape[-1] - 1)[..., None]).squeeze(-1)
        total = total - SIDE_WEIGHT * (logs * (true & (reach < scores.shape[-1]) & (logs > NEVER / 2))).sum()

    cut_off = (back > 0) & ~together.tril(-1).any(-1)  # its antecedents are outside the piece
    judged, listed = links.valid & ~cut_off, together.gather(-1, links.shortlist)
    total = total + EARLY_WEIGHT * _antecedent_loss(links.coarse, together, judged)
    for number, scores in enumerate(links.rounds, 1):
        weight = 1 if number == len(links.rounds) else EARLY_WEIGHT
        total = total + weight * _antecedent_loss(scores, listed, judged)
    return total


def _antecedent_loss(scores: Tensor, correct: Tensor, judged: Tensor) -> Tensor:
    """The log loss of all the correct antecedents together. Having none scores 0."""
    correct = correct & (scores > NEVER / 2)
    scores, correct = functional.pad(scores, (1, 0)), torch.cat([~correct.any(-1, keepdim=True), correct], -1)
    return ((scores.logsumexp(-1) - scores.masked_fill(~correct, NEVER).logsumexp(-1)) * judged).sum()


def class_loss(scores: Tensor, classes: Tensor) -> Tensor:
    """A class of -1 is unknown."""
    return functional.cross_entropy(
        scores.flatten(0, 1), classes.flatten().long(), ignore_index=-1, reduction="sum"
    )
