"""What the network is trained toward. Each loss is a sum over the tokens of some rows."""

import torch
from torch import Tensor
from torch.nn import functional

from fastcoref.training._encoder.corpus import SURE
from fastcoref.training._encoder.linker import NEVER, Links
from fastcoref.training._encoder.pairs import take
from fastcoref.training._encoder.stream import Words

SIDE_WEIGHT = 0.5
EARLY_WEIGHT = 0.3  # of the shortlist's scores, and of each round but the last


def link_loss(
    links: Links,
    words: Words,
    labels: Tensor,
    singletons: bool,
    chances: Tensor | None = None,
    weights: Tensor | None = None,
) -> Tensor:
    """`labels` is [row, token, field], and a piece of a row may hold only part of a cluster.

    With `chances`, as a corpus has them, each candidate learns how likely each of its clusters is.
    `weights` says how much each token's choice of an antecedent counts.
    """
    back, left, right, _ = take(labels, links.heads).unbind(-1)
    true, cluster, piece = back >= 0, links.heads - back.clamp(min=0), take(words.piece, links.heads)
    in_piece = piece[:, :, None] == piece[:, None]
    counts = true if singletons else ((cluster[:, :, None] == cluster[:, None]) & in_piece).sum(-1) > 1
    targets = torch.zeros_like(links.g).scatter(1, links.heads, counts.float())
    total = functional.binary_cross_entropy_with_logits(links.g, targets, reduction="sum")

    for scores, reach in zip(links.sides, (left, right), strict=True):
        logs = scores.log_softmax(-1).gather(-1, reach.clamp(0, scores.shape[-1] - 1)[..., None]).squeeze(-1)
        total = total - SIDE_WEIGHT * (logs * (true & (reach < scores.shape[-1]) & (logs > NEVER / 2))).sum()

    backs, shares = back[..., None], SURE * (back > 0)[..., None]
    if chances is not None:
        backs, shares = take(chances, links.heads).chunk(2, -1)
    wanted, shares = (links.heads[..., None] - backs)[..., None], shares / SURE * links.valid[..., None]
    of_none, correct = (links.valid * 1 - shares.sum(-1)).clamp(min=0), wanted == cluster[:, None, None]
    # An antecedent that is outside the piece teaches nothing.
    shares = shares * (correct & in_piece.tril(-1)[:, :, None]).any(-1)
    if weights is not None:
        shares, of_none = shares * take(weights, links.heads)[..., None], of_none * take(weights, links.heads)
    total = total + EARLY_WEIGHT * _antecedent_loss(links.coarse, correct, shares, of_none)
    listed = wanted == take(cluster, links.shortlist)[:, :, None]
    for number, scores in enumerate(links.rounds, 1):
        weight = 1 if number == len(links.rounds) else EARLY_WEIGHT
        total = total + weight * _antecedent_loss(scores, listed, shares, of_none)
    return total


def _antecedent_loss(scores: Tensor, correct: Tensor, shares: Tensor, of_none: Tensor) -> Tensor:
    """The log loss of each cluster's antecedents together, by its share. Having none scores 0.

    `correct` is [row, candidate, cluster, antecedent].
    """
    correct = correct & (scores > NEVER / 2)[:, :, None]
    of_clusters = scores[:, :, None].masked_fill(~correct, NEVER).logsumexp(-1) * correct.any(-1)
    of_all = functional.pad(scores, (1, 0)).logsumexp(-1)
    return (of_all * (of_none + shares.sum(-1)) - (shares * of_clusters).sum(-1)).sum()


def class_loss(scores: Tensor, classes: Tensor) -> Tensor:
    """A class of -1 is unknown."""
    return functional.cross_entropy(
        scores.flatten(0, 1), classes.flatten().long(), ignore_index=-1, reduction="sum"
    )
