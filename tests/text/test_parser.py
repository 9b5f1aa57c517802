"""The tagger and parser: the decoder and the integer network."""

import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastcoref._core.base.doc import Doc
from fastcoref._core.base.symbols import LABEL_COUNT, TAG_COUNT, Label, Tag
from fastcoref._core.neural.layers import INSTRUCTION_SETS, column_loads
from fastcoref._core.text.parser import MAX_CHUNK_TOKENS, Parser, best_tree
from fastcoref._store.model_file import read_model
from fastcoref._util.arrays import section
from fastcoref.errors import ModelError

WORDS = ["otter", "baker", "saw", "duck", "rope", "lifted", "followed", "green", "tired", "the", "with", "."]


@pytest.fixture(scope="module")
def arrays():
    return section(read_model("ontogum-sparse")[0], "front.parser")


@pytest.fixture(scope="module")
def extreme_arrays(arrays):
    """A valid model whose values lie at the limits, where instruction sets could saturate or overflow."""
    random = np.random.default_rng(0)
    limits = {
        "embeddings": 127,
        "weights": 64,
        "bias": 2**28,
        "multipliers": 2**31 - 1,
        "distance": 2**15 - 1,
    }
    extreme = dict(arrays)
    for name, array in arrays.items():
        if limit := limits.get(name.rpartition(".")[2]):
            extreme[name] = random.choice([-limit, limit, limit // 3], array.shape).astype(array.dtype)
    return extreme


def parsed(parser, sentences):
    doc = Doc.from_sentences(sentences)
    parser.parse(doc)
    return doc.token_array()


def random_sentences(lengths):
    random = np.random.default_rng(0)
    return [random.choice([*WORDS, "Unknown", "42", "日本"], length).tolist() for length in lengths]


def is_projective_tree(heads):
    """One root, which heads itself, and every token under an arc descends from the arc's head."""
    lineages = []
    for token in range(len(heads)):
        lineage = [token]
        while heads[lineage[-1]] not in lineage:
            lineage.append(heads[lineage[-1]])
        lineages.append(lineage)
    return len({lineage[-1] for lineage in lineages}) == 1 and all(
        head in lineages[between]
        for token, head in enumerate(heads)
        for between in range(min(token, head), max(token, head))
    )


def assert_valid(tokens, lengths):
    """Each sentence is a tree, or if over-long, the fewest trees that cover it, side by side."""
    assert np.all((tokens["tag"] > Tag.TAG_NONE) & (tokens["tag"] < TAG_COUNT))
    assert np.all((tokens["label"] > Label.DEP_NONE) & (tokens["label"] < LABEL_COUNT))
    assert np.array_equal(tokens["label"] == Label.DEP_ROOT, tokens["head"] == np.arange(len(tokens)))
    for start, end in itertools.pairwise([0, *itertools.accumulate(lengths)]):
        heads = tokens["head"][start:end] - start
        assert np.all((heads >= 0) & (heads < len(heads)))
        roots = heads
        for _ in heads:
            roots = heads[roots]
        trees = np.split(np.arange(len(heads)), np.flatnonzero(np.diff(roots)) + 1)
        assert len(trees) == -(-len(heads) // MAX_CHUNK_TOKENS)
        assert all(is_projective_tree((heads[tree] - tree[0]).tolist()) for tree in trees)


@pytest.mark.parametrize(("n", "n_trees"), [(1, 1), (2, 2), (3, 7), (4, 30), (5, 143), (6, 728)])
def test_decoder_matches_brute_force(n, n_trees):
    trees = [heads for heads in itertools.product(range(n), repeat=n) if is_projective_tree(heads)]
    assert len(trees) == n_trees  # C(3n - 2, n - 1) / n
    random = np.random.default_rng(n)
    for limit in [2, 100, 2**15] * 20:  # the smallest gives many ties
        scores = random.integers(-limit, limit, (n, n), np.int16)
        totals = scores[np.arange(n), np.array(trees)].sum(axis=1)
        for instruction_set in INSTRUCTION_SETS:
            assert totals[trees.index(tuple(best_tree(scores, instruction_set)))] == totals.max()


@pytest.mark.parametrize("instruction_set", INSTRUCTION_SETS)
@pytest.mark.parametrize("n", [15, 16, 17, 33, MAX_CHUNK_TOKENS])
def test_decoder_finds_a_planted_tree(n, instruction_set):
    random = np.random.default_rng(n)
    heads = [0] * n

    def plant(start, end, head):
        if start < end:
            token = int(random.integers(start, end))
            heads[token] = token if head is None else head
            plant(start, token, token)
            plant(token + 1, end, token)

    plant(0, n, None)
    scores = random.integers(-1000, 1000, (n, n), np.int16)
    scores[np.arange(n), heads] = 1000
    assert best_tree(scores, instruction_set) == heads


@pytest.mark.parametrize("shape", [(0, 0), (2, 3), (MAX_CHUNK_TOKENS + 1,) * 2])
def test_decoder_rejects_bad_shapes(shape):
    with pytest.raises(ValueError, match="square matrix"):
        best_tree(np.zeros(shape, np.int16))


@pytest.fixture(scope="module")
def gentle_arrays(extreme_arrays):
    """Weights at the limit of AVX2's faster path, where four of one sign share a 16-bit sum."""
    random = np.random.default_rng(0)
    weights = {
        name: np.repeat(random.choice([-32, 32], (len(array) // 8, array.shape[1])), 8, axis=0).astype(
            np.int8
        )
        for name, array in extreme_arrays.items()
        if name.endswith(".weights")
    }
    assert all((column_loads(array) == 1).all() for array in weights.values())
    return extreme_arrays | weights


def test_trained_weights_take_the_faster_path(arrays):
    assert max(column_loads(array).max() for name, array in arrays.items() if name.endswith(".weights")) <= 1


@pytest.mark.parametrize("model", ["arrays", "extreme_arrays", "gentle_arrays"])
def test_instruction_sets_give_the_same_valid_trees(model, request):
    lengths = [*range(1, 35), MAX_CHUNK_TOKENS, MAX_CHUNK_TOKENS + 1, 3, 3 * MAX_CHUNK_TOKENS + 7]
    sentences = random_sentences(lengths)
    first, *others = (
        parsed(Parser(request.getfixturevalue(model), name), sentences) for name in INSTRUCTION_SETS
    )
    assert_valid(first, lengths)
    assert all(np.array_equal(first, other) for other in others)


@settings(max_examples=50)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(min_size=1), min_size=1), max_size=4))
def test_any_words_get_valid_trees(arrays, sentences):
    assert_valid(parsed(Parser(arrays), sentences), map(len, sentences))


def test_a_sentence_parses_the_same_in_any_company(arrays):
    parser, sentences = Parser(arrays), random_sentences([40, 5, 21, 1, 17])
    together = parsed(parser, sentences)
    with ThreadPoolExecutor(4) as threads:
        apart = list(threads.map(lambda sentence: parsed(parser, [sentence]), sentences))
    for field in ("tag", "label"):
        assert together[field].tolist() == [value for tokens in apart for value in tokens[field]]
    offsets = np.concatenate([tokens["head"] - np.arange(len(tokens)) for tokens in apart])
    assert np.array_equal(together["head"] - np.arange(len(together)), offsets)


def test_choice_of_instruction_set(arrays, monkeypatch):
    monkeypatch.delenv("FASTCOREF_PORTABLE", raising=False)
    assert Parser(arrays).instruction_set == INSTRUCTION_SETS[-1]
    monkeypatch.setenv("FASTCOREF_PORTABLE", "1")
    assert Parser(arrays).instruction_set == "portable"
    with pytest.raises(ValueError, match="cannot run 'abacus'"):
        Parser(arrays, "abacus")


@pytest.mark.parametrize(
    "damage",
    [
        lambda array: array[:-1],
        lambda array: array[..., :-1],
        lambda array: array[..., :0],
        lambda array: array[None],
        lambda array: array.astype(np.float32),
    ],
)
def test_misshapen_arrays_are_refused(arrays, damage):
    for name, array in arrays.items():
        with pytest.raises(ModelError, match="damaged"):
            Parser(arrays | {name: damage(array)})


def test_missing_arrays_are_refused(arrays):
    for name in arrays:
        with pytest.raises(ModelError, match=f"'{name}' is missing"):
            Parser({other: array for other, array in arrays.items() if other != name})


@pytest.mark.parametrize(
    ("name", "value"), [("forward0.weights", 65), ("output.weights", -128), ("label.bias", -(2**31))]
)
def test_values_out_of_range_are_refused(arrays, name, value):
    array = arrays[name].copy()
    array.flat[-1] = value
    with pytest.raises(ModelError, match="out of range"):
        Parser(arrays | {name: array})
