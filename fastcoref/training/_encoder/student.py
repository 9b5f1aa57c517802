"""The network that ships: word rows, a bidirectional LSTM, and a linker for each scheme."""

from collections.abc import Sequence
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
from fastcoref.training._encoder.linker import SIZES, STATE, WORD, Linker
from fastcoref.training._encoder.stream import Inputs
from fastcoref.training._encoder.vocabulary import Vocabulary

N_FACTS = 25
CHUNK = 256  # in training, the tokens that the LSTM reads at once
DROPOUT = 0.05


class Student(nn.Module):
    def __init__(self, size: str, vocabulary: Vocabulary, schemes: Sequence[str] = SCHEMES) -> None:
        super().__init__()
        self.size, self.vocabulary = size, vocabulary
        self.table = nn.Parameter(0.03 * torch.randn(vocabulary.n_rows, WORD))
        self.facts = nn.Linear(N_FACTS, WORD)
        # Added only where a fast model gave the labels, so that the network can set its habits apart.
        self.cheaply_labelled = nn.Parameter(torch.zeros(WORD))
        self.lstm = nn.LSTM(WORD, STATE // 2, SIZES[size].layers, batch_first=True, bidirectional=True)
        self.types, self.tags = nn.Linear(STATE, len(GUM_TYPES)), nn.Linear(STATE, len(Tag))
        self.relations = nn.Linear(STATE, len(Label))  # only for what it teaches the states
        self.linkers = nn.ModuleDict({scheme: Linker(SIZES[size]) for scheme in schemes})

    def forward(self, inputs: Inputs, cheap: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each token's state and its input vector. `cheap` has a flag for each row."""
        sums = functional.embedding_bag(inputs.rows.flatten(0, 1), self.table, mode="sum")
        sums = sums.view(*inputs.rows.shape[:2], WORD) + self.facts(inputs.facts)
        vectors = (sums if cheap is None else sums + cheap[:, None, None] * self.cheaply_labelled).tanh()
        chunks = functional.dropout(vectors, DROPOUT).view(-1, CHUNK, WORD) if self.training else vectors
        return self.lstm(chunks)[0].reshape(*vectors.shape[:2], STATE), vectors

    def take_words_of(self, other: "Student") -> None:
        """Start from all that another size shares with this one: the word table, and the first layer."""
        own = self.state_dict()
        shared = ("table", "facts", "cheaply_labelled", "lstm")
        self.load_state_dict(
            {
                name: value
                for name, value in other.state_dict().items()
                if name in own and name.startswith(shared)
            },
            strict=False,
        )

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
        student.load_state_dict(weights)
        return student
