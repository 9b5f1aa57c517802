"""Training from each format that carries clusters, on the toy corpus's rule."""

import json
import re

import pytest
from support.ace_files import write_ace
from support.bracketed import conll_2012
from support.toy_corpus import toy_corpus

import fastcoref
from fastcoref import Document
from fastcoref.evaluation._examples import prepare

TREES = """
(TOP (S (NP (NNP {})) (VP (VBD {}) (NP (DT {}) (NN {}))) (. {})))
(TOP (S (ADVP (RB {})) (NP (PRP {})) (VP (VBD {}) (NP (DT {}) (NN {}))) (. {})))
(TOP (S (NP (PRP {})) (VP (VBD {}) (ADJP (JJ {}))) (. {})))
"""
TOKEN_CLUSTERS = [[(0, 1), (6, 7)], [(2, 4), (11, 12)]]


def words_of(text):
    return re.findall(r"\w+|\.", text)


def as_conll_2012(documents, stem):
    parts = (conll_2012(TREES.format(*words_of(d.text)), TOKEN_CLUSTERS) for d in documents)
    stem.with_suffix(".v4_gold_conll").write_text("".join(parts))
    return [stem.with_suffix(".v4_gold_conll")]


def as_ace(documents, stem):
    def entities(document):
        for kind, cluster in zip(("PER", "VEH"), document.clusters, strict=True):
            yield (
                kind,
                [((start, end), (document.text.rfind(" ", 0, end) + 1, end)) for start, end in cluster],
            )

    return [
        write_ace(stem.with_name(f"{stem.name}{n}"), d.text, entities(d)) for n, d in enumerate(documents)
    ]


def as_conllu(documents, stem):
    def tokenised(number, text):
        sentences = [words_of(sentence) for sentence in re.findall(r"[^.]+\.", text)]
        return Document(sentences=sentences, id=f"toy{number}", clusters=TOKEN_CLUSTERS)

    fastcoref.write([tokenised(n, d.text) for n, d in enumerate(documents)], stem.with_suffix(".conllu"))
    return [stem.with_suffix(".conllu")]


def as_json_lines(documents, stem):
    records = (json.dumps({"text": d.text, "clusters": d.clusters}) + "\n" for d in documents)
    stem.with_suffix(".jsonl").write_text("".join(records))
    return [stem.with_suffix(".jsonl")]


@pytest.mark.parametrize("write", [as_conll_2012, as_ace, as_conllu, as_json_lines])
def test_a_model_learns_the_rule_from_each_format(tmp_path, write):
    corpus, dev = write(toy_corpus(40, 40), tmp_path / "train"), write(toy_corpus(6, 6), tmp_path / "dev")
    fastcoref.train(corpus, dev=dev, output=tmp_path / "model")
    trained, unseen = fastcoref.load(tmp_path / "model"), toy_corpus(10, 10)
    assert [trained.resolve(document.text).spans() for document in unseen] == [d.clusters for d in unseen]


def test_training_takes_the_corpus_heads_over_the_parsers(tmp_path, resolver):
    """Both files make "old" the head of "the old lamp", as no parser would."""
    tree = "(TOP (S (NP (NP (DT The) (NN old)) (ADVP (RB lamp))) (VP (VBD fell))))"
    (tmp_path / "odd.conll").write_text(conll_2012(tree, [[(0, 3)]]))
    ace = write_ace(tmp_path / "odd", "The old lamp fell", [("VEH", [((0, 12), (4, 7))])])
    for path in (tmp_path / "odd.conll", ace):
        [mention] = prepare(next(fastcoref.read(path)), resolver._model.front_end).mentions
        assert mention.head == (mention.extent[0] + 1, mention.extent[0] + 2)
