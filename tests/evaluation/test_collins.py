import pytest
from support.bracketed import conll_2012, sentences_of

import fastcoref
from fastcoref import Document, InputError
from fastcoref._core.mentions.heads import find_heads
from fastcoref.evaluation._collins import constituent_heads
from fastcoref.training._front_end.names import analysed


def read(folder, content):
    (folder / "trees.conll").write_bytes(content.encode())
    [document] = fastcoref.read(folder / "trees.conll")
    return document


@pytest.mark.parametrize(
    ("tree", "names", "head"),
    [
        ("(NP (DT the) (NN garden) (NN gate))", [], "gate"),
        ("(NP-SBJ (NP (DT a) (NN cup)) (PP (IN of) (NP (NN tea))))", [], "cup"),
        ("(NP (NP (NNP Ada) (NNP Quill) (POS 's)) (NN pen))", [], "pen"),
        ("(NP (NNP Ada) (NNP Quill) (POS 's))", [], "Ada Quill"),
        ("(NP (NP (NNP Ada)) (, ,) (NP (DT a) (NN poet)) (, ,))", [], "Ada"),
        ("(NP (NP (DT a) (NN cat)) (CC and) (NP (DT a) (NN dog)))", [], "and"),
        ("(NP (NNS cats) (CC or) (NNS dogs))", [], "or"),
        ("(NP (NN oil) (CC and) (NN gas) (NNS prices))", [], "prices"),
        ("(NP (NNP Bell) (CC and) (NNP Sons))", [(0, 3, "ORG")], "Bell and Sons"),
        ("(NP (NP (DT the) (NNP Bank)) (PP (IN of) (NP (NNP Mu))))", [(0, 4, "ORG")], "Bank of Mu"),
        ("(NP (CD three) (NNS days))", [(0, 2, "DATE")], "days"),
        ("(NP (DT the) (JJ poor))", [], "poor"),
        ("(S (NP (PRP she)) (VP (VBD left) (NP (NN town))))", [], "left"),
    ],
)
def test_the_head_of_a_phrase(tmp_path, tree, names, head):
    words = [word for word, *_ in sentences_of(tree)[0]]
    whole = (0, len(words))
    document = read(tmp_path, conll_2012(f"(TOP {tree})", [[whole]], names))
    assert " ".join(words[slice(*constituent_heads(document)[whole])]) == head


def test_nested_mentions_never_share_a_token(tmp_path):
    tree = "(TOP (NP (NP (DT the) (NNP Bank)) (PP (IN of) (NP (NNP Mu)))))"
    document = read(tmp_path, conll_2012(tree, [[(0, 4)], [(3, 4)]], [(0, 4, "ORG")]))
    assert constituent_heads(document) == {(0, 4): (1, 2), (3, 4): (3, 4)}


def test_a_mention_need_not_be_a_constituent(tmp_path):
    tree = "(TOP (NP (DT the) (JJ old) (NN garden) (NN gate)))"
    assert constituent_heads(read(tmp_path, conll_2012(tree, [[(1, 3)]]))) == {(1, 3): (2, 3)}


@pytest.mark.parametrize(
    ("bit", "message"), [("*", "never closed"), ("*)))", "never opened"), ("NP", "such as")]
)
def test_a_broken_parse_bit_is_an_error_with_its_line(tmp_path, bit, message):
    content = conll_2012("(TOP (NP (DT a) (NN cat)))", [[(0, 2)]]).replace("*))", bit)
    with pytest.raises(InputError, match=f"line [23].*{message}"):
        constituent_heads(read(tmp_path, content))


def test_corpora_without_parse_bits_have_no_heads(data):
    litbank, winobias = (
        "litbank/coref/conll/158_emma_brat.conll",
        "winobias/dev_type1_pro_stereotype.v4_auto_conll",
    )
    for document in (next(fastcoref.read(data / name)) for name in (litbank, winobias)):
        assert document.clusters
        assert constituent_heads(document) == {}
    assert constituent_heads(Document("Ada left.", clusters=[[(0, 3)]])) == {}


def test_heads_agree_with_those_of_gums_dependency_trees(tmp_path, data, resolver):
    [gold] = fastcoref.read(data / "gum/coref/ontogum/conllu/GUM_bio_byron.conllu")
    trees = (data / "gum/const/GUM_bio_byron.ptb").read_text(encoding="utf-8")
    heads = constituent_heads(read(tmp_path, conll_2012(trees, gold.clusters)))
    expected = find_heads(analysed(gold, resolver._model.front_end, given_syntax=True), heads)
    assert len(heads) > 0.95 * sum(map(len, gold.clusters))
    assert sum(one == other for one, other in zip(heads.values(), expected, strict=True)) > 0.9 * len(heads)
