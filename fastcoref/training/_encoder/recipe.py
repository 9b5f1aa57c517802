"""How the shipped students are made: the corpora that they read, and the weights that they start from."""

import hashlib
import pickle
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch

from fastcoref._core.encoder.spellings import Field
from fastcoref._document import Document
from fastcoref._engine.model import Model
from fastcoref._resolver import load
from fastcoref._util.atomic import atomic_write
from fastcoref.training._encoder.assistant import Assistant, Labelled
from fastcoref.training._encoder.chats import Dialogue
from fastcoref.training._encoder.corpus import SCHEMES, Corpus, from_table, with_text
from fastcoref.training._encoder.entity_types import fill_types, usual_types
from fastcoref.training._encoder.fit import Part
from fastcoref.training._encoder.labels import (
    annotated,
    completed_chats,
    completed_gap,
    gold_corpus,
    parsed,
    with_singletons,
)
from fastcoref.training._encoder.pretrained import start_from
from fastcoref.training._encoder.stream import merged_forms
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.topics import chats_about
from fastcoref.training._encoder.vocabulary import N_FIELDS, Spelled, Vocabulary
from fastcoref.training._front_end.wordnet import WordNet
from fastcoref.training._generated.borrowed import first_names, nouns_below, phrases_in
from fastcoref.training._generated.grammar import Rules, generate, read_rules

# Of a step's rows, without an assistant's labels and with them.
SHARES = {
    "taught": 0.55,
    "passages": 0.27,
    "gold": 0.06,
    "gap": 0.03,
    "chats": 0.01,
    "topics": 0.03,
    "generated": 0.05,
}
ASSISTED_SHARES = {
    "text": 0.535,
    "taught": 0.17,
    "passages": 0.07,
    "gold": 0.03,
    "gap": 0.015,
    "chats": 0.01,
    "topics": 0.05,
    "generated": 0.12,
}
N_GENERATED = 200_000
SHARD = 1000  # the documents whose labels are kept together, so that a stopped run loses little

Made = TypeVar("Made")


class Sources(NamedTuple):
    texts: pa.Table  # as `from_table` takes them
    labels: pa.Table  # a teacher's, for some of the texts
    gold: Mapping[str, Sequence[Document]]  # by scheme
    gap: Sequence[Document]
    chats: Sequence[Dialogue]
    first_names: Path
    wordnet: Path
    cache: Path
    progress: Callable[[str], None]

    def without(self, unread: Collection[str]) -> "Sources":
        """No student may read the texts on which its confidences are fitted, nor any passage of them."""
        texts, labels = (
            table.filter([name.partition("@")[0] not in unread for name in table["id"].to_pylist()])
            for table in (self.texts, self.labels)
        )
        return self._replace(texts=texts, labels=labels)

    def parts(self, assistant: Path | None, shares: Mapping[str, float], seed: int) -> list[Part]:
        """`assistant` is a student that labels all the texts. `shares` take the place of the usual ones."""
        shares, model = (ASSISTED_SHARES if assistant else SHARES) | dict(shares), load()._model
        front_end, is_passage = model.front_end, pc.match_substring(self.labels["id"], "@")
        taught, passages = (
            self._taught(self.labels.filter(own), model) for own in (pc.invert(is_passage), is_passage)
        )
        gap = self._kept("gap", lambda: Corpus.of_docs("ontogum", completed_gap(self.gap, model)))
        chats = self._kept("chats", lambda: Corpus.of_docs("ontogum", completed_chats(self.chats, model)))
        topics = self._kept(f"topics-{seed}", lambda: self._topics(model, seed))
        generated = self._kept(f"generated-{seed}", lambda: self._generated(seed))
        parts = [
            Part(taught, shares["taught"]),
            Part(passages, shares["passages"]),
            Part(gap, shares["gap"]),
            Part(chats, shares["chats"]),
            Part(topics, shares["topics"]),
            Part(generated, shares["generated"]),
            *(Part(gold_corpus(name, own, front_end), shares["gold"]) for name, own in self.gold.items()),
        ]
        usual = usual_types([taught])
        for part in parts:
            fill_types(part.corpus, usual, front_end.lexicon)
        if assistant:
            parts.append(Part(self._assisted(assistant, model), shares["text"]))
        return parts

    def _kept(self, name: str, make: Callable[[], Made]) -> Made:
        path = self.cache / f"{name}.pickle"
        if not path.exists():
            self.progress(f"making {path}")
            content = pickle.dumps(make())
            with atomic_write(path) as stream:
                stream.write(content)
        made: Made = pickle.loads(path.read_bytes())
        return made

    def _taught(self, labels: pa.Table, model: Model) -> Corpus:
        return self._kept(
            f"taught-{len(labels)}",
            lambda: parsed(from_table(with_text(labels, self.texts)), model.front_end),
        )

    def _assisted(self, path: Path, model: Model) -> Corpus:
        assistant = Assistant(Student.read(path), model.front_end.lexicon)
        name = f"labels-{hashlib.sha256(path.read_bytes()).hexdigest()[:12]}-{len(self.texts)}"

        def labels_from(first: int) -> list[Labelled]:
            return list(map(assistant.label, from_table(self.texts.slice(first, SHARD)).docs()))

        firsts = range(0, len(self.texts), SHARD)
        labels = [
            own for first in firsts for own in self._kept(f"{name}-{first}", partial(labels_from, first))
        ]
        corpus = self._kept(
            f"text-{len(self.texts)}", lambda: parsed(from_table(self.texts), model.front_end)
        )
        corpus.labels = {scheme: np.concatenate([own.labels[scheme] for own in labels]) for scheme in SCHEMES}
        corpus.chances = np.concatenate([own.chances for own in labels])
        return corpus

    def _borrowed(self, model: Model) -> Rules:
        prose = from_table(self.texts.take(np.arange(0, len(self.texts), 3)))
        uses = Counter(dict(zip(prose.forms, np.bincount(prose.words).tolist(), strict=True)))
        nouns = nouns_below(WordNet(self.wordnet), uses)
        return first_names(self.first_names) | nouns | phrases_in(prose.docs(), model)

    def _rules(self) -> Rules:
        return read_rules() | self._kept("rules", lambda: self._borrowed(load("gum")._model))

    def _topics(self, model: Model, seed: int) -> Corpus:
        articles = (doc.text for doc in from_table(self.texts).docs())
        return Corpus.of_docs(
            "ontogum", completed_chats(chats_about(articles, self._rules(), model, seed), model)
        )

    def _generated(self, seed: int) -> Corpus:
        model = load("gum")._model
        documents = generate(self._rules(), N_GENERATED, seed)
        marked = (annotated(document, model.front_end) for document in documents)
        corpus = Corpus.of_docs("gum", ((doc, with_singletons(doc, own, model)) for doc, own in marked))
        corpus.labels["ontogum"] = corpus.labels["gum"]  # its loss passes over the singletons
        return corpus


def new_student(size: str, corpora: Sequence[Corpus], base: str, seed: int) -> Student:
    """It lists the commonest words of the corpora, and starts from what a pretrained BERT knows."""
    torch.manual_seed(seed)
    forms, words = merged_forms(corpora)
    spelled, counts = Spelled.of(forms, load()._model.front_end.lexicon), np.bincount(words)
    student = Student(size, Vocabulary.choose(spelled, counts))
    rows = student.vocabulary.rows(spelled.keys)[:, Field.FIELD_WORD]
    uses, rarest_first = np.bincount(rows, counts), np.argsort(counts, kind="stable")
    listed = {
        int(rows[own]): (forms[own], int(uses[rows[own]])) for own in rarest_first if rows[own] >= N_FIELDS
    }
    start_from(base, student, listed)
    return student
