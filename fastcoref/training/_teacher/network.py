"""The teacher: a base's states under a wide linker, and the file that holds what it has learned."""

from dataclasses import asdict
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from fastcoref._store.model_file import PathLike, read_model, write_model
from fastcoref._store.settings import Decoding, read_settings
from fastcoref._version import __version__
from fastcoref.errors import ModelError
from fastcoref.training._encoder.linker import FURTHEST, Linker, Links, Size
from fastcoref.training._encoder.stream import Words
from fastcoref.training._teacher.base import Base

WIDE = Size(0, 512, 128, 256, rounds=2, word=128, edge=64, shortlist=16, window=2 * FURTHEST, dropout=0.15)
STATE_DROPOUT = 0.1
DENSITY = {False: 0.3, True: 0.4}  # candidates for each token, by whether singletons count
SPARE_CANDIDATES = 8  # for short texts


class Teacher(nn.Module):
    def __init__(self, base: str, singletons: bool, joins_words: bool = True) -> None:
        super().__init__()
        self.base, self.singletons = Base(base, joins_words), singletons
        width = self.base.width
        self.word, self.linker = nn.Linear(width, WIDE.word), Linker(WIDE._replace(state=width))
        self.register_buffer("centre", torch.zeros(width))  # a few channels are huge, and nearly constant
        self.register_buffer("spread", torch.ones(width))

    def forward(self, states: Tensor, words: Words, forced: Tensor, least: float) -> Links:
        n_tokens = len(states)
        states = functional.dropout((states - self.centre) / self.spread, STATE_DROPOUT, self.training)[None]
        n_candidates = min(n_tokens, int(DENSITY[self.singletons] * n_tokens) + SPARE_CANDIDATES)
        links: Links = self.linker(states, self.word(states), words, n_candidates, least, forced[None])
        return links

    def learned(self) -> dict[str, Tensor]:
        """All but the base's own weights, by their names in the file, which do not depend on peft's."""
        trained = {
            name.replace("lora_A.default", "narrow").replace("lora_B.default", "widen"): weights.data
            for name, weights in self.named_parameters()
            if weights.requires_grad
        }
        return trained | {"centre": self.centre, "spread": self.spread}


class Taught(NamedTuple):
    teacher: Teacher
    decoding: Decoding

    def save(self, path: PathLike, dev_conll: float) -> None:
        arrays = {name: value.half().cpu().numpy() for name, value in self.teacher.learned().items()}
        metadata = {
            "scorer": "teacher",
            "base": self.teacher.base.name,
            "singletons": self.teacher.singletons,
            "joins_words": self.teacher.base.joins_words,
            "joint": asdict(self.decoding),
            "training": {"version": __version__, "dev_conll": {"joint": round(dev_conll, 4)}},
        }
        write_model(path, arrays, metadata)

    @classmethod
    def read(cls, path: PathLike) -> "Taught":
        arrays, metadata = read_model(path)
        if metadata.get("scorer") != "teacher" or not isinstance(metadata.get("base"), str):
            raise ModelError(f"{path} is not a teacher. Give a file that `fastcoref teach` wrote.")
        teacher = Teacher(
            metadata["base"], bool(metadata.get("singletons")), bool(metadata.get("joins_words"))
        )
        learned = teacher.learned()
        if learned.keys() != arrays.keys() or any(
            learned[name].shape != arrays[name].shape for name in arrays
        ):
            raise ModelError(
                f"{path} was trained on another {metadata['base']}. Restore that, or teach anew."
            )
        for name, weights in learned.items():
            weights.copy_(torch.from_numpy(np.array(arrays[name], np.float32)))
        return cls(teacher.eval(), read_settings(Decoding, metadata.get("joint")))
