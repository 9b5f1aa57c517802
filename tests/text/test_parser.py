"""The tagger and parser: the decoder, the integer network, and its training."""

import gzip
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
from fastcoref._document import Document, Syntax
from fastcoref.errors import InputError, ModelError
from fastcoref.training._front_end.syntax import evaluate_parser, network, train_parser, train_student
from fastcoref.training._front_end.syntax.student import vote
from fastcoref.training._front_end.syntax.train import TEACHER, Examples
from fastcoref.training._front_end.syntax.treebank import Treebank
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


def test_gradients_match_finite_differences(lexicons):
    random = np.random.default_rng(0)
    treebank = Treebank.of(toy_treebank(4, seed=0))
    vocabulary = Vocabulary(treebank.tokens, lexicons)
    batch = next(Examples(treebank, vocabulary).batches(random))
    weights = network.initial_weights(
        vocabulary.n_features, vocabulary.vectors.shape[1], TEACHER.width, random
    )
    for array in weights.values():
        array += random.normal(0, 0.1, array.shape)

    def loss_and_gradients(weights):
        gradients = {"embeddings": np.zeros_like(weights["embeddings"])}
        same_dropout = np.random.default_rng(1)
        return network.backpropagate(weights, batch, gradients, TEACHER, same_dropout), gradients

    _, gradients = loss_and_gradients(weights)
    for name, array in weights.items():
        # Following the gradient in part lifts the difference well above single precision's noise.
        noise = random.standard_normal(array.shape, np.float32)
        step = 0.01 * (noise / np.linalg.norm(noise) + gradients[name] / np.linalg.norm(gradients[name]))
        above, below = (loss_and_gradients(weights | {name: array + move})[0] for move in (step, -step))
        assert (above - below) / 2 == pytest.approx(np.vdot(gradients[name], step), rel=0.01), name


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
            train_parser(documents, lexicons)
    with pytest.raises(InputError, match="Cannot read"):
        train_parser(toy_treebank(1, seed=0), tmp_path)


@pytest.mark.parametrize("name", [VECTOR_FILE, CLUSTER_FILE])
@pytest.mark.parametrize("content", [b"", b"duck quack\n"])
def test_malformed_lexicons_are_refused(lexicons, tmp_path, name, content):
    for path in lexicons.iterdir():
        (tmp_path / path.name).write_bytes(gzip.compress(content) if path.name == name else path.read_bytes())
    with pytest.raises(InputError, match=f"Cannot read .*{name}"):
        train_parser(toy_treebank(1, seed=0), tmp_path, epochs=1)
