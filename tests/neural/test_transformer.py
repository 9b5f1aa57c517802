"""The transformer's layers beside plain NumPy ones, on every vector path."""

import numpy as np
import pytest
from support import plain_encoder as plain
from support.random_encoder import CORE, HIDDEN, STATE, WINDOW, WORD, with_random_network
from support.story import STORY

from fastcoref import ModelError
from fastcoref._core.base.doc import Doc
from fastcoref._core.encoder.states import Encoder, States
from fastcoref._core.neural.layers import INSTRUCTION_SETS, column_loads
from fastcoref._store.model_file import read_model
from fastcoref._util.arrays import section

STEP = 1 / plain.ACTIVATION
# With these layers silenced, what is left; and the mean and the largest error, in steps of a byte.
PARTS = {
    "layer norm": ((".mix.multipliers", ".down.multipliers"), 0.3, 1),
    "GELU": ((".mix.multipliers",), 0.7, 4),
    "attention": ((".down.multipliers",), 0.7, 4),
    "all": ((), 1.0, 6),
}


@pytest.fixture(scope="module")
def arrays():
    return section(with_random_network(read_model("ontogum")[0], "transformer"), "encoder")


@pytest.fixture(scope="module")
def read(resolver):
    lexicon = resolver._model.front_end.lexicon

    def read(arrays, n_tokens, path=None):
        doc = Doc.from_sentences([np.resize(STORY.split(), n_tokens).tolist()])
        lexicon.look_up(doc)
        return States(Encoder(arrays, lexicon, path), doc).arrays()[:2]

    return read


def errors(arrays, words, states):
    return np.abs(plain.from_bytes(states) - plain.transformer(arrays, plain.from_bytes(words))) / STEP


@pytest.mark.parametrize("path", INSTRUCTION_SETS)
@pytest.mark.parametrize("part", PARTS)
def test_each_layer(arrays, read, part, path):
    silenced, usual, largest = PARTS[part]
    own = {name: array * (not name.endswith(silenced)) for name, array in arrays.items()}
    words, states = read(own, WINDOW - 3, path)
    found = errors(own, words, states)
    assert found.mean() < usual and found.max() < largest
    for ending in {".mix.multipliers", ".down.multipliers"} - set(silenced):  # the layer under test matters
        without = {name: array * (not name.endswith(ending)) for name, array in own.items()}
        assert errors(without, words, states).mean() > 10 * usual


@pytest.mark.parametrize("n_tokens", [1, 2, 15, 16, 17, 33, WINDOW, WINDOW + 1, 4 * CORE + 1, 9 * CORE])
def test_windows_of_any_length(arrays, read, n_tokens):
    assert errors(arrays, *read(arrays, n_tokens)).mean(axis=1).max() < 2


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_model_holds_every_path_gives_the_same_integers(arrays, read, seed):
    own, random = dict(arrays), np.random.default_rng(seed)
    for name, array in arrays.items():
        is_free = name.endswith((".multipliers", "norm", "first", "second", "gelu", "places", "sharpness"))
        if is_free and random.random() < 0.3:
            most = np.iinfo(array.dtype).max
            own[name] = random.integers(
                1 if "sharpness" in name else -most - 1, most, array.shape, array.dtype
            )
    first, *others = (read(own, 2 * WINDOW, path)[1] for path in INSTRUCTION_SETS)
    assert len(np.unique(first)) > 1 and all(np.array_equal(first, other) for other in others)


@pytest.mark.parametrize(
    ("name", "shape", "value", "cause"),
    [
        ("table", (-1, 2048), 0, "a word is 2048"),
        ("table", (-1, WORD + 1), 0, "a word is 49"),
        ("widen.bias", (2048,), 0, "a state is 2048"),
        ("widen.bias", (0,), 0, "a state is 0"),
        ("places", (4096, STATE), 0, "a window is 4096"),
        ("core", (1,), WINDOW + 1, "gives the states of 81"),
        ("core", (1,), 0, "gives the states of 0"),
        ("block0.sharpness", (3,), 1, "3 heads"),
        ("block0.sharpness", (0,), 1, "0 heads"),
        ("block1.sharpness", (4,), 0, "out of range"),
        ("block0.up.bias", (4 * HIDDEN,), 0, "a hidden layer is 6144"),
        ("block1.down.weights", (HIDDEN, STATE), -65, "out of range"),
    ],
)
def test_a_damaged_or_oversized_width_is_refused(arrays, read, name, shape, value, cause):
    shape = [len(arrays[name]) if length < 0 else length for length in shape]
    with pytest.raises(ModelError, match=cause):
        read(arrays | {name: np.full(shape, value, arrays[name].dtype)}, 1)


def test_too_many_layers_are_refused(arrays, read):
    with pytest.raises(ModelError, match="25 layers"):
        read(arrays | {f"block{number}.sharpness": arrays["block0.sharpness"] for number in range(25)}, 1)


@pytest.mark.parametrize("groups", [2, 4])
def test_column_loads_are_those_of_avx2s_lanes(groups):
    matrix = np.random.default_rng(0).integers(-128, 128, (48, 333), np.int8) // np.arange(1, 334).clip(max=9)
    lanes = matrix.reshape(-1, groups, 2, 2, 333)  # as [step, group, lane, row, column]
    heaviest = np.max([(sign * lanes).clip(0).sum(axis=(1, 3)) for sign in (1, -1)], axis=(0, 1, 2))
    expected = np.maximum(heaviest / 128, np.abs(matrix).max(axis=0) / 64)
    assert column_loads(matrix.astype(np.int8), groups).tolist() == expected.tolist()
