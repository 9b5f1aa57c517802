"""Facts about a candidate and each earlier one on its shortlist. csrc/encoder/pairs.pxd has the same."""

from typing import NamedTuple

import torch
from torch import Tensor

from fastcoref.training._encoder.stream import Words

COMPARED, COMPARED_BEFORE_HEAD = 10, 5  # the words of two mentions that are matched
LETTER_BITS, MAX_ACRONYM = 5, 6
N_VALUES = {
    "tokens": 20,
    "sentences": 6,
    "speakers": 3,
    "heads": 8,
    "only_later": 4,
    "only_earlier": 4,
    "shared": 4,
    "nesting": 5,
    "quoting": 5,
    "kinship": 6,
}
N_PAIR_FACTS = sum(N_VALUES.values())


def take(values: Tensor, index: Tensor) -> Tensor:
    """values[row, index[row, ...]]"""
    n_rows, length = values.shape[:2]
    firsts = torch.arange(n_rows, device=index.device).view(-1, *[1] * (index.dim() - 1)) * length
    return (
        values.flatten(0, 1).index_select(0, (index + firsts).flatten()).view(*index.shape, *values.shape[2:])
    )


class _Side(NamedTuple):
    head: Tensor
    start: Tensor
    last: Tensor
    norms: Tensor  # of the compared words, and -1 past them
    initials: Tensor  # of those with a capital, as the digits of one number
    word: Words  # the head


def _first_true(*conditions: Tensor) -> Tensor:
    """From 1, or 0 if none is."""
    number = torch.zeros((), dtype=torch.long, device=conditions[0].device)
    for value, condition in reversed(list(enumerate(conditions, 1))):
        number = torch.where(condition, value, number)
    return number


def _share(one: Tensor, other: Tensor) -> Tensor:
    return ((one[..., :, None] == other[..., None, :]) & (one[..., :, None] > 0)).flatten(-2).any(-1)


def _abbreviates(short: _Side, long: _Side) -> Tensor:
    letters = short.word.letters
    n_letters = sum(letters >> LETTER_BITS * place > 0 for place in range(MAX_ACRONYM))
    return (letters > 0) & (long.initials & (1 << LETTER_BITS * n_letters) - 1 == letters)


def pair_facts(words: Words, heads: Tensor, starts: Tensor, lasts: Tensor, shortlist: Tensor) -> Tensor:
    """One-hot, as [row, candidate, place on the shortlist, fact]."""
    at = torch.maximum(starts, heads - COMPARED_BEFORE_HEAD)[..., None] + torch.arange(
        COMPARED, device=heads.device
    )
    outside, at = at > lasts[..., None], at.clamp(max=words.norm.shape[1] - 1)
    norms, initials = take(words.norm, at).masked_fill(outside, -1), torch.zeros_like(heads)
    for initial in take(words.initial, at).masked_fill(outside, 0).unbind(-1):
        initials = torch.where(initial > 0, initials << LETTER_BITS | initial, initials)
    own, word = (heads, starts, lasts, norms, initials), [take(values, heads) for values in words]
    later = _Side._make([*(x.unsqueeze(2) for x in own), Words(*(x.unsqueeze(2) for x in word))])
    earlier = _Side._make([*(take(x, shortlist) for x in own), Words(*(take(x, shortlist) for x in word))])
    v, u = later.word, earlier.word

    equal = (later.norms[..., :, None] == earlier.norms[..., None, :]) & (later.norms[..., :, None] >= 0)
    shared, gap = equal.any(-1).sum(-1), later.start - earlier.last
    kinship = _first_true(
        _abbreviates(later, earlier) | _abbreviates(earlier, later),
        v.lemma == u.lemma,
        _share(v.senses, u.senses),
        _share(v.senses, u.hypernyms),
        _share(u.senses, v.hypernyms),
    )
    values = {
        "tokens": (2 * torch.log2((later.head - earlier.head).clamp(min=1) + 0.01)).long(),
        "sentences": v.sentence - u.sentence,
        "speakers": ((v.speaker > 0) & (u.speaker > 0)) * (1 + (v.speaker == u.speaker)),
        "heads": (v.norm == u.norm)
        + 2 * (v.norm[..., None] == earlier.norms).any(-1)
        + 4 * (u.norm[..., None] == later.norms).any(-1),
        "only_later": (later.norms >= 0).sum(-1) - shared,
        "only_earlier": (earlier.norms >= 0).sum(-1) - equal.any(-2).sum(-1),
        "shared": shared,
        "nesting": _first_true(earlier.last >= later.head, later.start <= earlier.head, gap == 1, gap == 2),
        "quoting": _first_true(
            (v.quotation > 0) & (v.quotation == u.quotation),
            (v.quotation > 0) & (u.quotation > 0),
            v.quotation > 0,
            u.quotation > 0,
        ),
        "kinship": kinship * (v.norm != u.norm),
    }
    flags = [
        values[name].clamp(0, n - 1)[..., None] == torch.arange(n, device=heads.device)
        for name, n in N_VALUES.items()
    ]
    return torch.cat(flags, -1).float()
