"""Training the tagger and parser. These tests need the extra `train`."""

import gzip
import os
from importlib.util import find_spec

import numpy as np
import pytest

if not find_spec("torch") and not os.environ.get("FASTCOREF_NEEDS_TORCH"):
    pytest.skip("needs PyTorch", allow_module_level=True)

import torch

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import tag_id
from fastcoref._core.neural.layers import column_loads
from fastcoref._core.text.parser import MAX_CHUNK_TOKENS, Parser
from fastcoref._document import Document, Syntax
from fastcoref.errors import InputError
from fastcoref.training._front_end.syntax.student import train_student, vote
from fastcoref.training._front_end.syntax.train import Examples, train_parser
from fastcoref.training._front_end.syntax.treebank import Treebank, evaluate_parser
from fastcoref.training._front_end.syntax.vocabulary import CLUSTER_FILE, VECTOR_FILE, Vocabulary

NOUNS = ["otter", "baker", "kite", "saw", "duck"]
TOOLS = ["rope", "ladder"]
VERBS = ["lifted", "followed", "saw"]
ADJECTIVES = ["green", "tired"]
WORDS = [*NOUNS, *TOOLS, *VERBS, *ADJECTIVES, "the", "with", "."]


def toy_sentence(random):
    """Rows of word, tag, head and label. "saw" has two tags, and "with" two places to attach."""
    rows = []

    def add_noun_phrase(nouns, label, head=None, case=False):
        modifiers = [("with", "IN", "case")] * case + [("the", "DT", "det")]
        modifiers += [(word, "JJ", "amod") for word in random.choice(ADJECTIVES, random.integers(3))]
        noun = len(rows) + len(modifiers)
        rows.extend((str(word), tag, noun, relation) for word, tag, relation in modifiers)
        rows.append((str(random.choice(nouns)), "NN", noun + 1 if head is None else head, label))
        return noun

    verb = add_noun_phrase(NOUNS, "nsubj") + 1
    rows.append((str(random.choice(VERBS)), "VBD", verb, "root"))
    thing = add_noun_phrase(NOUNS, "obj", verb)
    if ending := [None, (TOOLS, "obl", verb), (NOUNS, "nmod", thing)][random.integers(3)]:
        add_noun_phrase(*ending, case=True)
    return [*rows, (".", ".", verb, "punct")]


def toy_treebank(n_sentences, seed):
    random = np.random.default_rng(seed)
    sentences, syntax = [], Syntax([], [], [])
    for _ in range(n_sentences):
        words, tags, heads, labels = zip(*toy_sentence(random), strict=True)
        sentences.append(list(words))
        syntax.heads.extend(len(syntax.tags) + head for head in heads)
        syntax.tags.extend(tags)
        syntax.labels.extend(labels)
    return [Document(sentences=sentences, syntax=syntax)]


@pytest.fixture(scope="module")
def lexicons(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("lexicons")
    random = np.random.default_rng(0)
    vectors = "".join(f"{word} {' '.join(map(str, random.normal(size=8)))}\n" for word in WORDS)
    clusters = "".join(f"{word}\t{path}\n" for path, word in enumerate([*WORDS, "Baker", "Oslo"]))
    (folder / VECTOR_FILE).write_bytes(gzip.compress(vectors.encode()))
    (folder / CLUSTER_FILE).write_bytes(gzip.compress(clusters.encode()))
    return folder


@pytest.fixture(scope="module")
def arrays(lexicons):
    return train_parser(toy_treebank(40, seed=0), lexicons, epochs=80)


def test_trained_weights_take_the_faster_path(arrays):
    assert max(column_loads(array).max() for name, array in arrays.items() if name.endswith(".weights")) <= 1


def test_an_epoch_reads_each_sentence_once_and_whole(lexicons):
    [document] = toy_treebank(700, seed=0)
    treebank = Treebank.of([document])
    batches = list(
        Examples(treebank, Vocabulary(treebank.tokens, lexicons)).batches(np.random.default_rng(0))
    )
    found = [tags for batch in batches for block in batch for tags in block.tags.tolist()]
    tags = map(tag_id, document.syntax.tags)
    assert sorted(found) == sorted([next(tags) for _ in sentence] for sentence in document.sentences)
    assert len(batches) > 1 and all(len({block.tags.shape[1] for block in own}) > 1 for own in batches)


def test_a_toy_grammar_is_learned(arrays):
    assert min(evaluate_parser(arrays, toy_treebank(100, seed=1))) > 0.99


def test_a_student_learns_the_grammar_from_unlabelled_text(arrays, lexicons):
    texts = [" ".join(own) for document in toy_treebank(3000, seed=2) for own in document.sentences]

    def read_text(text):
        return Doc.from_sentences([text.split()])

    few, held_out = toy_treebank(1, seed=0), toy_treebank(100, seed=1)
    taught, alone = (train_student(few, own, read_text, [Parser(arrays)], lexicons) for own in (texts, []))
    assert evaluate_parser(taught, held_out).uas > max(0.9, evaluate_parser(alone, held_out).uas + 0.2)
    assert taught["output.weights"].size < arrays["output.weights"].size


def test_the_first_teacher_is_outvoted_only_by_all_the_others():
    assert vote(*np.array([[1, 1, 1], [2, 2, 1], [2, 3, 1]])).tolist() == [2, 1, 1]


def test_scores_count_each_kind_of_error(arrays):
    (document,) = toy_treebank(1, seed=0)
    document.syntax.tags[0] = "UH"
    document.syntax.heads[-1] = 0
    document.syntax.labels[0] = "dep"
    n = len(document.syntax.tags)
    assert evaluate_parser(arrays, [document]) == pytest.approx((1 - 1 / n, 1 - 1 / n, 1 - 2 / n))


def test_the_seed_decides_the_arrays(lexicons):
    documents = toy_treebank(5, seed=0)
    first, again, other = (train_parser(documents, lexicons, seed=seed, epochs=2) for seed in (1, 1, 2))
    assert all(np.array_equal(first[name], again[name]) for name in first)
    assert not np.array_equal(first["output.weights"], other["output.weights"])


def test_training_names_what_is_wrong_with_its_input(lexicons, tmp_path):
    n = MAX_CHUNK_TOKENS + 1
    long = Document(sentences=[["duck"] * n], syntax=Syntax(["NN"] * n, [0] * n, ["dep"] * n))
    for documents, message in [
        ([], "no sentences"),
        ([Document(sentences=[["duck"]])], "no dependency trees"),
        ([long], f"over {MAX_CHUNK_TOKENS} tokens"),
    ]:
        with pytest.raises(InputError, match=message):
            train_parser(documents, lexicons, epochs=1)
    with pytest.raises(InputError, match="Cannot read"):
        train_parser(toy_treebank(1, seed=0), tmp_path, epochs=1)


@pytest.mark.parametrize("name", [VECTOR_FILE, CLUSTER_FILE])
@pytest.mark.parametrize("content", [b"", b"duck quack\n"])
def test_malformed_lexicons_are_refused(lexicons, tmp_path, name, content):
    for path in lexicons.iterdir():
        (tmp_path / path.name).write_bytes(gzip.compress(content) if path.name == name else path.read_bytes())
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        train_parser(toy_treebank(1, seed=0), tmp_path, epochs=1)
