"""A pretrained encoder from transformers, with low-rank adapters on its upper layers."""

import os
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
import peft
import torch
import transformers
from torch import Tensor, nn

from fastcoref._core.base.doc import Doc, TokenFlag
from fastcoref._util.arrays import Array
from fastcoref.errors import ModelError

RANK = 32
LONGEST_WINDOW, PIECES_A_WORD = 512, 8
N_MARKS = 4  # a window's first and last piece, and the two positions that RoBERTa leaves out
SLACK_SHARE = 16  # a window ends at a sentence, if one starts within this share of its length
SPACE_PIECE, LONER = "▁", "ⵣ"  # SentencePiece's space, and a character that no longer piece holds
PLAIN_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Window(NamedTuple):
    pieces: Tensor
    firsts: Tensor  # of each token, among the pieces
    lasts: Tensor


def even_cuts(sizes: Array, opens_sentence: Array, longest: int) -> list[int]:
    """Where to cut items into runs of about equal size, none over `longest`, at sentences if it can."""
    before, slack = np.concatenate([[0], np.cumsum(sizes)]), longest // SLACK_SHARE
    n_runs = 1 if before[-1] <= longest else -(-before[-1] // max(1, longest - 2 * (slack + sizes.max())))
    cuts = [0]
    for number in range(1, n_runs):
        aim = number * before[-1] // n_runs
        near = np.arange(*before[:-1].searchsorted([aim - slack - sizes.max(), aim + slack + 1]))
        cuts.append(int(near[np.argmin(np.abs(before[near] - aim) + slack * ~opens_sentence[near])]))
    return sorted({*cuts, len(sizes)})


def _load(name: str) -> tuple[Any, Any]:
    transformers.logging.set_verbosity_error()  # it reports the weights of heads that we do not use
    transformers.logging.disable_progress_bar()
    try:
        model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
        tokenizer = transformers.AutoTokenizer.from_pretrained(
            name, split_special_tokens=True, trust_remote_code=False
        )
        if model.config.is_encoder_decoder or not hasattr(model.config, "max_position_embeddings"):
            raise ValueError("it is not an encoder of text")
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise ValueError("it has no tokenizer")
    except Exception as error:  # the hub, safetensors and tokenizers each raise kinds of their own
        cause = (str(error).strip() or type(error).__name__).splitlines()[0].rstrip(".")
        raise ModelError(
            f"The base model {name} cannot be loaded: {cause}. "
            "Give the name of an encoder on Hugging Face, or a folder that holds one and its tokenizer."
        ) from None
    return model, tokenizer


class Base(nn.Module):
    """Unless it `joins_words`, SentencePiece gives every token a space, as it did in some stored teachers."""

    def __init__(self, name: str, joins_words: bool) -> None:
        super().__init__()
        self.joins_words = joins_words
        self.name = os.path.abspath(name) if os.path.isdir(name) else name
        self.model, self._tokenizer = _load(self.name)
        config = self.model.config
        self.width, limit = config.hidden_size, config.max_position_embeddings
        self._longest = limit if 0 < limit < LONGEST_WINDOW else LONGEST_WINDOW  # XLNet has -1, for no limit
        self._pieces_of = cache(self._spell)
        self._lower: Any = None  # what the frozen layers give for the window in hand, where that is known

        lists = (own for own in self.model.modules() if isinstance(own, nn.ModuleList))
        layers = next((own for own in lists if len(own) == config.num_hidden_layers), [self.model])
        n_frozen = len(layers) // 2
        for number, layer in enumerate(layers[:n_frozen], 1):
            layer.forward = partial(self._frozen_layer, layer.forward, number == n_frozen)
        upper = {own for layer in layers[n_frozen:] for own in layer.modules() if isinstance(own, nn.Linear)}
        targets = [name for name, own in self.model.named_modules() if own in upper]
        peft.inject_adapter_in_model(
            peft.LoraConfig(r=RANK, lora_alpha=RANK, target_modules=targets), self.model
        )

    def train(self, mode: bool = True) -> "Base":
        """Without its own dropout, the frozen layers need to read a window only once."""
        super().train(False)
        return self

    def _frozen_layer(self, forward: Callable[..., Any], is_last: bool, *args: Any, **kwargs: Any) -> Any:
        if self._lower is not None:
            return self._lower
        output = forward(*args, **kwargs)
        if is_last:
            self._lower = output
        return output

    def _spell(self, word: str, is_joined: bool) -> list[int]:
        plain = word.translate(PLAIN_QUOTES).encode(errors="replace").decode()
        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        pieces = encode(plain)
        if is_joined and "".join(self._tokenizer.tokenize(plain)).startswith(SPACE_PIECE):
            pieces = encode(LONER + plain)[len(encode(LONER)) :]  # which takes the space that is put first
        return list(pieces[:PIECES_A_WORD] or [self._tokenizer.unk_token_id or 0])

    def windows(self, doc: Doc, place: slice) -> list[Window]:
        tokens, tokenizer = doc.token_array()[place], self._tokenizer
        spelled = []
        for start, end, flags in tokens[["start", "end", "flags"]].tolist():
            space = " " if flags & TokenFlag.SPACE_BEFORE else ""
            is_joined = self.joins_words and start > 0 and not space
            spelled.append(self._pieces_of(space + doc.text[start:end], is_joined))
        opening, closing = (
            [] if mark is None else [mark] for mark in (tokenizer.cls_token_id, tokenizer.sep_token_id)
        )
        sizes, windows = np.array(list(map(len, spelled))), []
        opens_sentence = tokens["flags"] & TokenFlag.SENTENCE_START > 0
        for start, end in pairwise(even_cuts(sizes, opens_sentence, self._longest - N_MARKS)):
            ends = len(opening) + sizes[start:end].cumsum()
            pieces = [*opening, *chain.from_iterable(spelled[start:end]), *closing]
            parts = pieces, ends - sizes[start:end], ends - 1
            windows.append(Window(*(torch.as_tensor(own, device=self.model.device) for own in parts)))
        return windows

    def forward(self, windows: Sequence[Window], lower: dict[int, Any]) -> Tensor:
        """Each token's state. `lower` keeps the frozen layers' work on these windows for the next call."""
        states = []
        for number, window in enumerate(windows):
            self._lower = lower.get(number)
            hidden = self.model(input_ids=window.pieces[None]).last_hidden_state[0]
            if hidden.is_cpu:  # a GPU has less memory, and soon does the work again
                lower[number] = self._lower
            states.append((hidden[window.firsts] + hidden[window.lasts]) / 2)
        return torch.cat(states)
