"""A transformer of a few thousand random weights, to stand for a pretrained one."""

import re
import string

import tokenizers
import torch
import transformers

SIZES = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}


def save_base(folder, texts, config=None):
    """Its tokenizer marks spaces as SentencePiece does, and has a piece for each word of the texts."""
    words = sorted({word for text in texts for word in re.findall(r"\w+", text)})
    pieces = ["<unk>", "▁", *string.ascii_letters, *string.punctuation, *(f"▁{word}" for word in words)]
    splitter = tokenizers.Tokenizer(tokenizers.models.Unigram([(piece, -1.0) for piece in pieces], 0))
    splitter.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    transformers.PreTrainedTokenizerFast(tokenizer_object=splitter, unk_token="<unk>").save_pretrained(folder)
    config = config or transformers.BertConfig(max_position_embeddings=64, **SIZES)
    config.vocab_size = len(pieces)
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
