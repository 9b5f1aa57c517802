"""From the tokens' states to heads, boundaries and links. csrc/encoder/ has the same in integers."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastcoref.training._encoder.pairs import N_PAIR_FACTS, pair_facts, take
from fastcoref.training._encoder.stream import Words

REACHES = (16, 56)  # how many tokens a mention may have on each side, its head included
FURTHEST = 1024  # longer distances count as this one
LEAST_PRIOR = -3.0
N_QUERY_TERMS = 4
NEVER = -1e4


class Size(NamedTuple):
    layers: int
    mention: int
    key: int
    pair: int
    rounds: int
    state: int = 128
    word: int = 64
    edge: int = 32
    shortlist: int = 8
    window: int = 256  # in tokens; a candidate with the same head word may be any distance away
    dropout: float = 0.0  # of the mentions
    heads: int = 0  # of a transformer's attention. With none, the layers are an LSTM's.
    state_dropout: float = 0.0
    rate: float = 2e-3  # of learning


SIZES = {
    "small": Size(layers=1, mention=64, key=16, pair=32, rounds=1, state_dropout=0.02),
    "medium": Size(layers=2, mention=128, key=32, pair=64, rounds=2, state_dropout=0.03),
    "large": Size(
        layers=6,
        mention=256,
        key=64,
        pair=128,
        rounds=2,
        state=384,
        word=192,
        edge=64,
        window=512,
        dropout=0.05,
        heads=12,
        state_dropout=0.07,
        rate=1e-3,
    ),
}


class Links(NamedTuple):
    g: Tensor  # [row, token]: the log odds of heading a mention
    heads: Tensor  # [row, candidate], ascending
    valid: Tensor
    sides: list[Tensor]  # for the left and the right, [row, candidate, reach]
    coarse: Tensor  # [row, candidate, candidate]
    shortlist: Tensor  # [row, candidate, place]
    rounds: list[Tensor]  # f after each, as the shortlist


class Round(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.sides = nn.Linear(size.mention, 2 * size.pair)
        self.product = nn.Linear(size.mention, size.pair, bias=False)
        self.facts = nn.Linear(N_PAIR_FACTS, size.pair, bias=False)
        self.out = nn.Linear(size.pair, 1)

    def forward(self, mentions: Tensor, shortlist: Tensor, facts: Tensor) -> Tensor:
        later, earlier = self.sides(mentions).chunk(2, -1)
        product = self.product(mentions.unsqueeze(2) * take(mentions, shortlist))
        hidden = later.unsqueeze(2) + take(earlier, shortlist) + product + self.facts(facts)
        return dot(hidden.relu(), self.out)


def dot(hidden: Tensor, out: nn.Linear) -> Tensor:
    """Unlike a product of matrices, this fuses with what comes before it."""
    total = (hidden * out.weight[0]).sum(-1)
    return total if out.bias is None else total + out.bias


class Linker(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.size, state, edge = size, size.state, size.edge
        self.head, self.head_out = nn.Linear(state, edge), nn.Linear(edge, 1)
        self.edge_query, self.edge_key = nn.Linear(state, 2 * edge), nn.Linear(state, 2 * edge, bias=False)
        self.edge_offsets = nn.ParameterList(0.1 * torch.randn(reach, edge) for reach in REACHES)
        self.edge_out = nn.ModuleList(nn.Linear(edge, 1, bias=False) for _ in REACHES)
        self.mention = nn.Linear(2 * state + 3 * size.word, size.mention)
        self.query = nn.Linear(size.mention, size.key + N_QUERY_TERMS)
        self.key = nn.Linear(size.mention, size.key + 1)
        self.rounds = nn.ModuleList(Round(size) for _ in range(size.rounds))
        self.gates = nn.ModuleList(nn.Linear(2 * size.mention, size.mention) for _ in range(size.rounds - 1))

    def head_scores(self, states: Tensor) -> Tensor:
        return dot(self.head(states).relu(), self.head_out)

    def side_scores(self, states: Tensor, words: Words, heads: Tensor) -> list[Tensor]:
        queries, keys = self.edge_query(take(states, heads)).chunk(2, -1), self.edge_key(states).chunk(2, -1)
        sides = []
        for side, step in enumerate((-1, 1)):
            reached = heads[..., None] + step * torch.arange(REACHES[side], device=heads.device)
            at = reached.clamp(0, states.shape[1] - 1)
            hidden = queries[side].unsqueeze(2) + take(keys[side], at) + self.edge_offsets[side]
            outside = (at != reached) | (take(words.sentence, at) != take(words.sentence, heads)[..., None])
            sides.append(dot(hidden.relu(), self.edge_out[side]).masked_fill(outside, NEVER))
        return sides

    def coarse_scores(
        self, mentions: Tensor, words: Words, heads: Tensor, valid: Tensor, g: Tensor
    ) -> Tensor:
        query, key, width = self.query(mentions), self.key(mentions), self.size.key
        norm, piece = take(words.norm, heads), take(words.piece, heads)
        same, distance = norm[:, :, None] == norm[:, None], heads[:, :, None] - heads[:, None]
        far = torch.log2(distance.clamp(1, FURTHEST).float()) / 4
        prior = functional.logsigmoid(g.detach()).clamp(min=LEAST_PRIOR)
        own, if_same, by_distance, by_distance_if_same = query[..., width:, None].unbind(-2)
        scores = query[..., :width] @ key[..., :width].mT / width**0.5
        scores = scores + (own + prior[..., None]) + (key[..., width] + prior)[:, None]
        scores = scores + (by_distance - 1) * far + same * (if_same + 2 + by_distance_if_same * far)
        is_near = distance <= self.size.window
        allowed = (distance > 0) & (same | is_near) & (piece[:, :, None] == piece[:, None])
        return scores.masked_fill(~(allowed & valid[:, :, None] & valid[:, None]), NEVER)

    def forward(
        self, states: Tensor, inputs: Tensor, words: Words, n_candidates: int, least: float, forced: Tensor
    ) -> Links:
        """The candidates are the `forced` tokens, and then the best whose g is above `least`."""
        g = self.head_scores(states)
        rank = g.detach() - NEVER * forced
        heads = rank.topk(n_candidates).indices.sort().values
        valid = take(rank, heads) > least

        sides = self.side_scores(states, words, heads)
        starts, lasts = heads - sides[0].argmax(-1), heads + sides[1].argmax(-1)
        totals, first = inputs.cumsum(1), take(inputs, starts)
        mean = (take(totals, lasts) - take(totals, starts) + first) / (lasts - starts + 1)[..., None]
        parts = [take(states, heads), take(states, lasts), take(inputs, heads), first, mean]
        mentions = self.mention(torch.cat(parts, -1)).tanh()
        mentions = functional.dropout(mentions, self.size.dropout, self.training)

        coarse = self.coarse_scores(mentions, words, heads, valid, take(g, heads))
        best, shortlist = coarse.topk(min(self.size.shortlist, n_candidates))
        facts = pair_facts(words, heads, starts, lasts, shortlist)
        rounds = [best + self.rounds[0](mentions, shortlist, facts)]
        for number, gate in enumerate(self.gates, 1):  # each mention takes on some of its likely antecedents
            chances = functional.pad(rounds[-1], (1, 0)).softmax(-1)
            expected = chances[..., :1] * mentions + (chances[..., 1:, None] * take(mentions, shortlist)).sum(
                2
            )
            mentions = torch.lerp(mentions, expected, gate(torch.cat([mentions, expected], -1)).sigmoid())
            rounds.append(best + self.rounds[number](mentions, shortlist, facts))
        return Links(g, heads, valid, sides, coarse, shortlist, rounds)
