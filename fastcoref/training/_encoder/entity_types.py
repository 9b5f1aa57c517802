"""Entity types for labels that have none. Without them, the network's types drift on such text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from fastcoref._core.base.symbols import Tag
from fastcoref._core.text.lexicon import Lexicon, NounClass
from fastcoref._store.encoder_settings import GUM_TYPES
from fastcoref._util.arrays import Array
from fastcoref.training._encoder.corpus import Corpus
from fastcoref.training._encoder.labels import NO_TYPE
from fastcoref.training._encoder.vocabulary import Spelled

LEAST_USES, LEAST_SHARE = 2, 0.8  # of a head word, and of its commonest type
_BY_CLASS = {
    NounClass.CLASS_PERSON: "person",
    NounClass.CLASS_ORGANISATION: "organization",
    NounClass.CLASS_PLACE: "place",
    NounClass.CLASS_ANIMAL: "animal",
    NounClass.CLASS_OBJECT: "object",
    NounClass.CLASS_ABSTRACT: "abstract",
}


def usual_types(corpora: Iterable[Corpus]) -> dict[str, int]:
    """By head word. One that is often of another type, such as "it", has `NO_TYPE`."""
    counts = defaultdict[str, Counter[int]](Counter)
    for corpus in corpora:
        types = corpus.labels["gum"]["type"]
        for word, kind in zip(corpus.words[types >= 0].tolist(), types[types >= 0].tolist(), strict=True):
            counts[corpus.forms[word]][kind] += 1
    return {
        form: kind if count >= LEAST_SHARE * own.total() else NO_TYPE
        for form, own in counts.items()
        if own.total() >= LEAST_USES
        for kind, count in own.most_common(1)
    }


def _by_word(corpus: Corpus, usual: Mapping[str, int], lexicon: Lexicon) -> Array:
    """Each token's usual type. A common noun that is not listed has its class in the lexicon."""
    assert corpus.syntax is not None
    of_classes = np.full(len(NounClass) + 1, NO_TYPE)
    of_classes[list(_BY_CLASS)] = list(map(GUM_TYPES.index, _BY_CLASS.values()))
    of_nouns = of_classes[Spelled.of(corpus.forms, lexicon).lexemes["noun_class"]][corpus.words]
    listed = np.array([usual.get(form, NO_TYPE) for form in corpus.forms])[corpus.words]
    is_listed = np.array([form in usual for form in corpus.forms])[corpus.words]
    return np.where(~is_listed & np.isin(corpus.syntax[:, 0], (Tag.TAG_NN, Tag.TAG_NNS)), of_nouns, listed)


def fill_types(corpus: Corpus, usual: Mapping[str, int], lexicon: Lexicon) -> None:
    """An entity takes the type that most of its heads have, so a name learns that of its descriptions."""
    by_word = _by_word(corpus, usual, lexicon)
    for labels in corpus.labels.values():
        heads = np.flatnonzero(labels["back"] >= 0)
        firsts, entities = np.unique(heads - labels["back"][heads], return_inverse=True)
        votes, own = np.zeros((len(firsts), len(GUM_TYPES)), np.int32), by_word[heads]
        np.add.at(votes, (entities[own >= 0], own[own >= 0]), 1)
        winners = np.where(2 * votes.max(axis=1) > votes.sum(axis=1), votes.argmax(axis=1), NO_TYPE)
        labels["type"][heads] = np.where(labels["type"][heads] < 0, winners[entities], labels["type"][heads])
