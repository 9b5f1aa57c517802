"""Corpora as one run of tokens on the device, from which the network's inputs are cut."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import Tag
from fastcoref._core.encoder.spellings import Field
from fastcoref._core.text.lexicon import Gender, Lexicon
from fastcoref._core.text.quotations import quotation_numbers
from fastcoref._util.arrays import Array
from fastcoref.training._encoder.corpus import (
    DOUBTED,
    LABEL_FIELDS,
    PARAGRAPH,
    SENTENCE,
    Corpus,
    no_labels,
    sure_chances,
)
from fastcoref.training._encoder.swaps import casts
from fastcoref.training._encoder.vocabulary import Spelled, Vocabulary

# As in csrc/encoder/states.pyx. A word, or a pair, that next stands further away counts as not repeated.
REPEAT_LEVELS = (8, 32, 128, 1024)
COMMON_WORDS = 1500  # noise hides a capitalised word more often if it is rarer than these
FAR = 1 << 30
PRONOUN_WEIGHT = 2.5  # in the loss of links, since rewriting and passages rest on these
_PRONOUNS = {"he", "him", "his", "she", "her", "hers", "it", "its", "they", "them", "their", "theirs"}


class Noise(NamedTuple):
    """The chances that training makes a row harder. Real input is often short, bare or full of new names."""

    no_speakers: float = 0.5
    no_paragraphs: float = 0.5
    short_texts: float = 0.12
    cut: float = 0.3  # of each sentence in such a row, that it opens a text
    lower_case: float = 0.03
    unknown_word: float = 0.02
    unknown_name: float = 0.15
    other_cast: float = 0.3


NO_NOISE = Noise(*[0.0] * len(Noise._fields))


class Words(NamedTuple):
    """What two mentions are compared by. Each is [row, token], and links stay within a piece of a row."""

    piece: Tensor
    sentence: Tensor
    speaker: Tensor
    quotation: Tensor
    norm: Tensor
    lemma: Tensor
    initial: Tensor
    letters: Tensor
    senses: Tensor  # these two have a further axis
    hypernyms: Tensor


class Inputs(NamedTuple):
    rows: Tensor  # [row, token, field]
    facts: Tensor  # [row, token, fact]
    words: Words


def words_of(doc: Doc, lexicon: Lexicon, device: torch.device) -> Words:
    """A whole document as one row."""
    tokens = doc.token_array()
    places = np.zeros(doc.n_tokens), tokens["sentence"], tokens["speaker"] + 1, quotation_numbers(doc)
    columns = [*places, *Spelled.of_tokens(doc, lexicon).compared()]
    return Words(*(torch.tensor(values.astype(np.int64), device=device)[None] for values in columns))


def merged_forms(corpora: Sequence[Corpus]) -> tuple[list[str], Array]:
    """The forms of all, and each token's index among them."""
    numbers: dict[str, int] = {}
    words = [
        np.array([numbers.setdefault(form, len(numbers)) for form in corpus.forms], np.int32)[corpus.words]
        for corpus in corpora
    ]
    return list(numbers), np.concatenate(words)


class Stream:
    def __init__(
        self, corpora: Sequence[Corpus], vocabulary: Vocabulary, lexicon: Lexicon, device: torch.device
    ) -> None:
        def tensor(values: Array) -> Tensor:
            return torch.tensor(values, device=device)

        def joined(parts: Sequence[Array]) -> Tensor:
            return tensor(np.concatenate(parts))

        forms, words = merged_forms(corpora)
        spelled = Spelled.of(forms, lexicon)
        lower = vocabulary.rows(Spelled.of([form.lower() for form in forms], lexicon).keys)
        self.device, self.words = device, tensor(words)
        self.table_rows, self.lower_shapes = (
            tensor(vocabulary.rows(spelled.keys)),
            tensor(lower[:, Field.FIELD_SHAPE]),
        )
        self.sexes, self.casts = tensor(spelled.sexes), tensor(casts(forms, spelled))
        self.weights = tensor(
            np.array([PRONOUN_WEIGHT if own.lower() in _PRONOUNS else 1 for own in forms], np.float32)
        )
        self.norms, *self.compared = map(tensor, spelled.compared())

        self.bounds = np.cumsum([0, *(len(corpus.words) for corpus in corpora)]).tolist()
        self.flags, self.speakers = (
            joined([own.flags for own in corpora]),
            joined([own.speakers for own in corpora]),
        )
        self.quotations = joined(
            [quotation_numbers(doc).astype(np.int16) for own in corpora for doc in own.docs()]
        )
        self.opens = joined([np.isin(np.arange(len(own.words)), own.bounds) for own in corpora])
        self.syntax = joined(
            [np.zeros((len(own.words), 2), np.uint8) if own.syntax is None else own.syntax for own in corpora]
        )
        self.labels = {
            scheme: joined(
                [own.labels.get(scheme, no_labels(len(own.words))).view(np.int16) for own in corpora]
            ).view(-1, len(LABEL_FIELDS))
            for scheme in sorted({scheme for own in corpora for scheme in own.labels})
        }
        self.chances = joined(
            [
                sure_chances(own.labels.get(DOUBTED, no_labels(len(own.words))))
                if own.chances is None
                else own.chances
                for own in corpora
            ]
        )
        self.types = reduce(  # a type holds in every scheme
            lambda first, other: first.where(first >= 0, other), (own[:, -1] for own in self.labels.values())
        )

    def inputs(self, at: Tensor, noise: Noise = NO_NOISE) -> Inputs:
        """For the tokens `at`, which is [row, token]."""

        def chance(probability: float, *, each_token: bool = False) -> Tensor:
            return torch.rand(at.shape if each_token else (len(at), 1), device=self.device) < probability

        forms, flags = self.words[at].long(), self.flags[at]
        cast = torch.randint(len(self.casts), (len(at), 1), device=self.device)
        is_possessive = self.syntax[at][..., 0] == int(Tag.TAG_PRP_POSSESSIVE)
        forms = torch.where(chance(noise.other_cast), self.casts[cast, is_possessive.long(), forms], forms)
        starts_sentence = flags & SENTENCE > 0
        opens = self.opens[at] | (
            starts_sentence & chance(noise.short_texts) & chance(noise.cut, each_token=True)
        )
        opens[:, 0] = True
        piece, norm, quotation = opens.cumsum(1), self.norms[forms], self.quotations[at].long()
        speaker, sex = self.speakers[at].long() * ~chance(noise.no_speakers), self.sexes[forms]
        word_in_piece = norm * at.shape[1] + piece
        pair_in_piece = word_in_piece * (len(self.norms) + 1) + (norm.roll(1, 1) + 1) * ~opens
        facts = [  # in the order of states.Fact
            starts_sentence | opens,
            (flags & PARAGRAPH > 0) & ~chance(noise.no_paragraphs) & ~opens,
            opens,
            opens.roll(-1, 1),
            (speaker != speaker.roll(1, 1)) & ~opens,
            speaker > 0,
            sex == int(Gender.GENDER_MALE),
            sex == int(Gender.GENDER_FEMALE),
            *_repeats(word_in_piece),
            *_repeats(pair_in_piece),
            quotation > 0,
        ]

        rows = self.table_rows[forms]
        word, shape, lower = (
            rows[..., Field.FIELD_WORD],
            rows[..., Field.FIELD_SHAPE],
            self.lower_shapes[forms],
        )
        rare_name = (shape != lower) & (word > COMMON_WORDS) & chance(noise.unknown_name, each_token=True)
        word.masked_fill_(rare_name | chance(noise.unknown_word, each_token=True), int(Field.FIELD_WORD))
        shape.copy_(torch.where(chance(noise.lower_case), lower, shape))
        sentence = (starts_sentence | opens).cumsum(1)
        words = Words(piece, sentence, speaker, quotation, norm, *(values[forms] for values in self.compared))
        return Inputs(rows, torch.stack(facts, -1).float(), words)


def _repeats(keys: Tensor) -> list[Tensor]:
    """Flags for how far back, and then how far ahead, each key next stands in its row."""
    ordered, order = keys.sort(stable=True)
    gaps = order.diff().masked_fill(ordered.diff() != 0, FAR)
    distances = (
        torch.full_like(keys, FAR).scatter(1, places, gaps) for places in (order[:, 1:], order[:, :-1])
    )
    levels = list(zip((0, *REPEAT_LEVELS), REPEAT_LEVELS, strict=False))
    return [
        (distance > nearest) & (distance <= furthest)
        for distance in distances
        for nearest, furthest in levels
    ]
