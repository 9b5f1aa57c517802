"""The parser's network in floating point, and its loss."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from fastcoref._core.base.symbols import LABEL_COUNT
from fastcoref._core.text.parser import ARC_SCALE, OUTPUT_COLUMNS, distance_buckets

N_LAYERS = 2
TAGS, QUERY, KEY, DISTANCE, LABEL_DEPENDENT, LABEL_HEAD = (
    OUTPUT_COLUMNS[name] for name in ("tags", "query", "key", "distance", "label_dependent", "label_head")
)
BUCKETS = torch.tensor(distance_buckets(), dtype=torch.long)  # by the places of the dependent and the head


class Size(NamedTuple):
    width: int  # of the embeddings, and of each direction's state
    input_dropout: float
    state_dropout: float


class Block(NamedTuple):
    """Sentences of one length, by sentence and place. PyTorch's LSTM is far slower on mixed lengths."""

    features: Tensor
    vectors: Tensor
    tags: Tensor
    head_offsets: Tensor
    labels: Tensor


def squashed(values: Tensor) -> Tensor:
    """The kernels' tanh: two parabolas, which integers compute in a few instructions."""
    values = functional.hardtanh(values, -2, 2)
    return values - values * values.abs() / 4


class Network(nn.Module):
    def __init__(self, n_features: int, vector_width: int, size: Size) -> None:
        super().__init__()
        self.size, width, label_width = size, size.width, LABEL_HEAD.stop - LABEL_HEAD.start
        self.embeddings = nn.EmbeddingBag(n_features, width, mode="sum", padding_idx=0)
        self.projection = nn.Linear(vector_width, width, bias=False)
        self.lstm = nn.LSTM(
            width, width, N_LAYERS, batch_first=True, dropout=size.state_dropout, bidirectional=True
        )
        self.output = nn.Linear(2 * width, max(columns.stop for columns in OUTPUT_COLUMNS.values()))
        self.label_distance = nn.Embedding(int(BUCKETS.max()) + 1, label_width)
        self.label = nn.Linear(label_width, LABEL_COUNT)
        self.embeddings.weight.data *= 0.02
        self.projection.weight.data *= 0.5
        for name, weights in self.named_parameters():
            if "weight_ih" in name or name in ("output.weight", "label.weight"):
                nn.init.kaiming_normal_(weights, nonlinearity="linear")
        self.label_distance.weight.data.zero_()

    def forward(self, block: Block) -> Tensor:
        """The loss of the tags, the heads and the true arcs' labels, summed over the tokens."""
        words = self.projection(block.vectors)
        words = squashed(words + self.embeddings(block.features.flatten(0, 1)).view_as(words))
        states, _ = self.lstm(functional.dropout(words, self.size.input_dropout))
        outputs = self.output(functional.dropout(states, self.size.state_dropout))
        places = torch.arange(outputs.shape[1])
        heads = places + block.head_offsets
        hidden = squashed(
            outputs[..., LABEL_DEPENDENT]
            + outputs[..., LABEL_HEAD].take_along_dim(heads[..., None], 1)
            + self.label_distance(BUCKETS[places, heads])
        )
        scores = outputs[..., TAGS], _head_scores(outputs), self.label(hidden)
        return sum(
            functional.cross_entropy(own.flatten(0, 1), truths.flatten(), reduction="sum")
            for own, truths in zip(scores, (block.tags, heads, block.labels), strict=True)
        )


def _head_scores(outputs: Tensor) -> Tensor:
    """By sentence, dependent and head. A root chooses itself."""
    n_sentences, length, _ = outputs.shape
    buckets = BUCKETS[:length, :length].expand(n_sentences, -1, -1)
    of_dependent, of_head = outputs[..., DISTANCE].chunk(2, dim=-1)
    products = squashed(outputs[..., QUERY]) @ squashed(outputs[..., KEY]).mT
    return ARC_SCALE * products + of_dependent.gather(2, buckets) + of_head.mT.gather(1, buckets)
