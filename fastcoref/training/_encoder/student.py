"""The network that ships: word rows, an LSTM or a transformer over them, and a linker for each scheme."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastcoref._core.base.symbols import Label, Tag
from fastcoref._store.encoder_settings import GUM_TYPES
from fastcoref._util.atomic import atomic_write
from fastcoref.training._encoder.corpus import SCHEMES
from fastcoref.training._encoder.linker import SIZES, Linker
from fastcoref.training._encoder.stream import Inputs
from fastcoref.training._encoder.transformer import Range, Transformer
from fastcoref.training._encoder.vocabulary import Vocabulary

N_FACTS = 25
CHUNK = 256  # in training, the tokens that the LSTM reads at once


class Student(nn.Module):
    def __init__(self, size: str, vocabulary: Vocabulary, schemes: Sequence[str] = SCHEMES) -> None:
        super().__init__()
        self.size, self.vocabulary, own = size, vocabulary, SIZES[size]
        self.table = nn.Parameter(0.01 * torch.randn(vocabulary.n_rows, own.word))
        self.facts = nn.Linear(N_FACTS, own.word)
        self.transformer = Transformer(own) if own.heads else None
        if self.transformer is None:
            self.lstm = nn.LSTM(own.word, own.state // 2, own.layers, batch_first=True, bidirectional=True)
        self.types, self.tags, self.relations = (
            nn.Linear(own.state, len(classes)) for classes in (GUM_TYPES, Tag, Label)
        )
        self.linkers = nn.ModuleDict({scheme: Linker(own) for scheme in schemes})

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """Each token's state and its input vector."""
        sums = functional.embedding_bag(inputs.rows.flatten(0, 1), self.table, mode="sum")
        vectors = chunks = (sums.unflatten(0, inputs.rows.shape[:2]) + self.facts(inputs.facts)).tanh()
        if self.transformer is not None:
            return self.transformer(vectors, inputs.words.piece), vectors
        if self.training:
            chunks = functional.dropout(vectors, SIZES[self.size].state_dropout).view(
                -1, CHUNK, vectors.shape[-1]
            )
        return self.lstm(chunks)[0].reshape(*vectors.shape[:2], -1), vectors

    @torch.no_grad()
    def calibrate(self, samples: Iterable[Inputs]) -> None:
        """Widen the ranges of a transformer's activations to hold those of some text. Rounding needs them."""
        ranges = [module for module in self.eval().modules() if isinstance(module, Range)]
        for own in ranges:
            own.is_watching = True
        for inputs in samples if ranges else ():
            self(inputs)
        for own in ranges:
            own.is_watching = False

    def save(self, path: Path) -> None:
        """In 16-bit floats, to go on training from."""
        weights = {name: value.half().cpu().contiguous() for name, value in self.state_dict().items()}
        listed = {
            "keys": torch.from_numpy(self.vocabulary.keys),
            "word_rows": torch.from_numpy(self.vocabulary.word_rows.copy()),
        }
        with atomic_write(path) as stream:
            stream.write(safetensors.torch.save(weights | listed, {"size": self.size}))

    @classmethod
    def read(cls, path: Path) -> "Student":
        with safetensors.safe_open(path, "pt") as file:
            size, weights = (
                file.metadata()["size"],
                {name: file.get_tensor(name) for name in file.offset_keys()},
            )
        student = cls(size, Vocabulary(*(weights.pop(name).numpy() for name in Vocabulary._fields)))
        student.load_state_dict({name: weights[name] for name in student.state_dict()})
        return student
