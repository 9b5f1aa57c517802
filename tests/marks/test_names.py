import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastcoref import Document, InputError, ModelError
from fastcoref._core.marks.name_tagger import NameTagger, NameType, marked_classes
from fastcoref._core.mentions.heads import Heads
from fastcoref._core.text.lexicon import NounClass
from fastcoref._document import Syntax
from fastcoref.training._front_end.name_corpora import read_name_corpus
from fastcoref.training._front_end.names import analysed, names_of, train_name_tagger

SYLLABLES = ["ba", "dor", "ki", "lun", "mo", "ral", "sef", "tu"]


def invented(seed):
    """Only the context tells these names' types."""
    chance = random.Random(seed)
    one, two, three, four = ("".join(chance.sample(SYLLABLES, 3)).title() for _ in range(4))
    words = f"Then Mrs. {one} left {two} Inc. to read {three} in {four} .".split()
    types = {(1, 3): "PER", (4, 6): "ORG", (8, 9): "MISC", (10, 11): "LOC"}
    return Document(sentences=[words], entity_types=types)


@pytest.fixture(scope="module")
def front_end(resolver):
    return resolver._model.front_end


@pytest.fixture(scope="module")
def arrays(front_end):
    return train_name_tagger(map(invented, range(60)), front_end, 0)


def test_unseen_names_are_marked_and_proposed(arrays, front_end):
    tagger = NameTagger(arrays)
    marked = analysed(invented(100), front_end)
    tagger.mark(marked)
    heads = Heads(marked)
    heads.add_named_entities()
    classes = {1: "PERSON", 2: "PERSON", 4: "ORGANISATION", 5: "ORGANISATION", 8: "ABSTRACT", 10: "PLACE"}
    expected = [NounClass[f"CLASS_{classes.get(token, 'UNKNOWN')}"] for token in range(12)]
    assert marked_classes(marked) == expected
    assert [(start, end) for start, end, _ in heads.spans()] == list(invented(100).entity_types)


@given(st.lists(st.lists(st.sampled_from(["Mrs.", "Ada", "of", "the", "-", "and", "ran"]), min_size=1)))
def test_exactly_the_tokens_of_names_are_marked(arrays, front_end, sentences):
    tagger, text = NameTagger(arrays), analysed(Document(sentences=sentences), front_end)
    tagger.mark(text)
    inside = [token for start, end, _ in tagger.chunks(text) for token in range(start, end)]
    assert np.flatnonzero(marked_classes(text)).tolist() == inside


def test_a_table_of_the_wrong_size_is_refused(arrays):
    with pytest.raises(ModelError, match="damaged"):
        NameTagger({"weights": arrays["weights"][:-1]})


def test_a_mention_headed_by_a_proper_noun_gives_a_name(front_end):
    types = {(0, 3): "organization", (1, 2): "place", (4, 6): "person", (6, 7): "time"}
    syntax = Syntax(
        ["DT", "NNP", "NNP", "VBD", "DT", "NN", "NNP"],
        [2, 2, 3, 3, 5, 3, 3],
        ["det", "compound", "nsubj", "root", "det", "obj", "obl"],
    )
    words = ["The", "Mu", "School", "hired", "a", "cook", "Monday"]
    document = Document(sentences=[words], clusters=[[s] for s in types], entity_types=types, syntax=syntax)
    assert names_of(document, front_end) == [(1, 3, NameType.ORGANISATION)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("names.txt", "-DOCSTART- O\n\nAda I-PER\nQuill I-PER\nBo B-PER\n\nMu I-LOC\n# O\n"),
        ("names.iob2", "# newdoc\n1\tAda\tB-PER\n2\tQuill\tI-PER\n3\tBo\tB-PER\n\n1\tMu\tB-LOC\n2\t#\tO\n"),
        (
            "book.ann",
            "MENTION\tT1\t0\t0\t0\t1\tAda Quill\tPER\tPROP\nMENTION\tT2\t0\t2\t0\t2\tBo\tPER\tPROP\n"
            "MENTION\tT3\t1\t0\t1\t0\tMu\tLOC\tPROP\nMENTION\tT4\t1\t1\t1\t1\t#\tLOC\tNOM\nCOREF\tT1\tAda-0\n",
        ),
    ],
)
def test_each_kind_of_name_corpus_is_read(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    (tmp_path / "book.txt").write_text("Ada Quill Bo\nMu #\n")
    [document] = read_name_corpus(tmp_path / name)
    assert document.sentences == [["Ada", "Quill", "Bo"], ["Mu", "#"]]
    assert document.entity_types == {(0, 2): "PER", (2, 3): "PER", (3, 4): "LOC"}


def test_a_corpus_without_names_is_refused(tmp_path, front_end):
    (tmp_path / "prose.txt").write_text("Ada O\nnot a corpus\n")
    with pytest.raises(InputError, match="line 2"):
        read_name_corpus(tmp_path / "prose.txt")
    with pytest.raises(InputError, match="entity types"):
        train_name_tagger([Document(sentences=[["Ada"]])], front_end, 0)
