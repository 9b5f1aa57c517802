"""Starts a student from a pretrained BERT: its words, and for the large student its layers too."""

from collections.abc import Mapping, Sequence

import torch
import transformers
from torch import Tensor, nn

from fastcoref.training._encoder.student import Student

BASE = "sentence-transformers/all-MiniLM-L6-v2"
SOURCES = {  # of a block's parts, among a BERT layer's
    "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
    "mix": ["attention.output.dense"],
    "first": ["attention.output.LayerNorm"],
    "up": ["intermediate.dense"],
    "down": ["output.dense"],
    "second": ["output.LayerNorm"],
}
SPREAD, LARGEST = 0.25, 0.9  # of a word's units, which must pass through tanh
DAMPING = 0.6  # the power of its count by which a word weighs in the choice of axes
_STRAIGHT_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")


def _word_vectors(base: str, table: Tensor, forms: Sequence[str]) -> Tensor:
    """The mean of each one's pieces."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(base)
    pieces = tokenizer([form.translate(_STRAIGHT_QUOTES) for form in forms], add_special_tokens=False)
    return torch.stack([table[own or [tokenizer.unk_token_id]].mean(0) for own in pieces["input_ids"]])


@torch.no_grad()
def start_from(base: str, student: Student, words: Mapping[int, tuple[str, int]]) -> None:
    """`words` has the form and the count of each row of the table that stands for a word.

    The table takes the principal components of their vectors. A transformer's first product undoes that.
    """
    network, weights = student.transformer, transformers.AutoModel.from_pretrained(base).state_dict()
    forms, counts = zip(*words.values(), strict=True)
    vectors = _word_vectors(base, weights["embeddings.word_embeddings.weight"], forms)
    uses = torch.tensor(counts) ** DAMPING
    mean = uses @ vectors / uses.sum()
    axes = torch.linalg.eigh(torch.cov(vectors.T, aweights=uses))[1][:, -student.table.shape[1] :]
    components = (vectors - mean) @ axes
    scale = SPREAD / components.std()
    student.table[list(words)] = (scale * components).clamp(-LARGEST, LARGEST).atanh()
    nn.init.normal_(student.facts.weight, std=0.01)
    nn.init.zeros_(student.facts.bias)
    if network is None:
        return
    own = {
        "widen.weight": axes / scale,
        "widen.bias": mean + weights["embeddings.token_type_embeddings.weight"][0],
        "places": weights["embeddings.position_embeddings.weight"][1 : len(network.places) + 1],  # 0 is [CLS]
    }
    for kind in ("weight", "bias"):
        own[f"norm.{kind}"] = weights[f"embeddings.LayerNorm.{kind}"]
        for number in range(len(network.layers)):
            for part, sources in SOURCES.items():
                parts = [weights[f"encoder.layer.{number}.{source}.{kind}"] for source in sources]
                own[f"layers.{number}.{part}.{kind}"] = torch.cat(parts)
    network.load_state_dict(network.state_dict() | own)
