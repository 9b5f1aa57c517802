"""States from BERT's layers, over windows. csrc/encoder/transformer.pyx has the same in integers."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastcoref.training._encoder.linker import NEVER, Size
from fastcoref.training._loop import mixed_precision

WINDOW, CORE = 256, 200  # the most tokens that a window sees, and the most that it gives states
AFTER = (WINDOW - CORE) // 4  # the context on each side of those
BEFORE = WINDOW - CORE - AFTER
WIDENING = 4  # of the hidden layers


class Range(nn.Module):
    """Notes each unit's least, usual and greatest value, which decide what its byte stands for."""

    seen: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("seen", torch.zeros(3, width))
        self.is_watching = False

    def forward(self, values: Tensor) -> Tensor:
        if self.is_watching:
            rows, (least, _, greatest) = values.flatten(0, -2), self.seen
            self.seen = torch.stack(
                [least.minimum(rows.amin(0)), rows.mean(0), greatest.maximum(rows.amax(0))]
            )
        return values


class Norm(nn.LayerNorm):
    def __init__(self, width: int) -> None:
        super().__init__(width)
        self.range = Range(width)

    def forward(self, input: Tensor) -> Tensor:
        return self.range.forward(super().forward(input))


class Block(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.n_heads, self.dropout, width = size.heads, nn.Dropout(size.state_dropout), size.state
        self.attend, self.mix = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.up, self.down = nn.Linear(width, WIDENING * width), nn.Linear(WIDENING * width, width)
        self.first, self.second = Norm(width), Norm(width)
        self.attend_range, self.hidden_range = Range(3 * width), Range(WIDENING * width)

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        parts = self.attend_range(self.attend(states)).unflatten(-1, (3, self.n_heads, -1))
        queries, keys, values = parts.permute(2, 0, 3, 1, 4)
        if states.is_cuda:
            attended = functional.scaled_dot_product_attention(queries, keys, values, mask.to(queries.dtype))
        else:  # where this trains more than twice as fast
            scores = queries * queries.shape[-1] ** -0.5 @ keys.mT
            attended = (scores + mask.to(scores.dtype)).softmax(-1) @ values
        states = self.first(states + self.dropout(self.mix(attended.transpose(1, 2).flatten(2))))
        hidden = self.hidden_range(functional.gelu(self.up(states)))
        return self.second.forward(states + self.dropout(self.down(hidden)))


def windows(n_tokens: int) -> list[slice]:
    """The tokens whose states each one gives."""
    n_windows = 1 if n_tokens <= WINDOW else -(-n_tokens // CORE)
    return [
        slice(*own) for own in pairwise(number * n_tokens // n_windows for number in range(n_windows + 1))
    ]


class Transformer(nn.Module):
    def __init__(self, size: Size) -> None:
        super().__init__()
        self.widen, self.norm = nn.Linear(size.word, size.state), Norm(size.state)
        self.places, self.dropout = (
            nn.Parameter(torch.zeros(WINDOW, size.state)),
            nn.Dropout(size.state_dropout),
        )
        self.layers = nn.ModuleList(Block(size) for _ in range(size.layers))

    def read(self, vectors: Tensor, piece: Tensor) -> Tensor:
        """Each row is a window. A token attends only to its own piece, where its place is counted."""
        index = torch.arange(piece.shape[1], device=piece.device)
        firsts = (index * (piece != piece.roll(1, 1))).cummax(1).values
        states = self.dropout(
            self.norm(self.widen(vectors) + functional.embedding(index - firsts, self.places))
        )
        mask = NEVER * (piece[:, None, :, None] != piece[:, None, None])
        with mixed_precision(vectors.device, enabled=self.training):
            for layer in self.layers:
                states = layer(states, mask)
        return torch.as_tensor(states).float()

    def forward(self, vectors: Tensor, piece: Tensor) -> Tensor:
        if self.training:
            states = self.read(vectors.view(-1, WINDOW, vectors.shape[-1]), piece.reshape(-1, WINDOW))
            return states.view(*piece.shape, -1)
        parts = []
        for own in windows(piece.shape[1]):
            seen = slice(max(0, own.start - BEFORE), own.stop + AFTER)
            states = self.read(vectors[:, seen], piece[:, seen])
            parts.append(states[:, own.start - seen.start : own.stop - seen.start])
        return torch.cat(parts, 1)
