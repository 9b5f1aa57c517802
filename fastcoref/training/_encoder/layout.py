"""Which of a student's weights each of a model's arrays holds, and on what scale.

export.py reads these tables in one direction, and restore.py in the other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from torch import Tensor, nn

from fastcoref._core.neural.layers import FIXED_POINT
from fastcoref._util.arrays import Array
from fastcoref.training._encoder.linker import Linker
from fastcoref.training._encoder.student import Student
from fastcoref.training._encoder.transformer import CORE, Block, Norm, Range, Transformer

VALUE, ACTIVATION, WEIGHT = (FIXED_POINT[name] for name in ("value", "activation", "weight"))
LEAST_REACH = 0.25  # with less, a byte's steps would be finer than a value's
LEAST_GELU = -0.17
READ_OUTS = ("tags", "types", "relations")
HALVED_GATES = (
    0.5,
    0.5,
    1.0,
    0.5,
)  # the kernels get a logistic function from tanh. The third is the candidates.


class Scale(NamedTuple):
    """For each unit, an activation `a` from -1 to 1 stands for `centre + a * reach`."""

    centre: Array
    reach: Array
    usual: Array  # its mean, at which the rounded weights are made to give what the exact ones do

    @classmethod
    def plain(cls, width: int) -> "Scale":
        return cls(np.zeros(width), np.ones(width), np.zeros(width))

    @classmethod
    def of(cls, watched: Range) -> "Scale":
        least, usual, greatest = array_of(watched.seen)
        return cls((least + greatest) / 2, np.maximum((greatest - least) / 2, LEAST_REACH), usual)

    @classmethod
    def of_gelu(cls, watched: Range) -> "Scale":
        (_, usual, greatest), below = array_of(watched.seen), FIXED_POINT["gelu_below"]
        step = np.maximum(greatest / (2 * ACTIVATION + 1 - below), -LEAST_GELU / below)
        return cls((ACTIVATION + 1 - below) * step, ACTIVATION * step, usual)


class Layer(NamedTuple):
    """The kernels' layer takes activations on the scale `given`, and gives `(output - shift) * factors`."""

    weights: Sequence[Tensor]  # side by side, as [output, input]
    biases: Sequence[Tensor]  # their sum
    given: Scale
    factors: Array | float = 1.0
    shift: Array | float = 0.0
    groups: int = 2  # as `quantised_layer` takes them

    @classmethod
    def of(cls, linear: nn.Linear, given: Scale | None = None, factors: Array | float = 1.0) -> "Layer":
        biases = [] if linear.bias is None else [linear.bias]
        return cls([linear.weight], biases, given or Scale.plain(linear.in_features), factors)


class Values(NamedTuple):
    """Rows of 16-bit integers."""

    rows: Sequence[Tensor]  # one above the other
    one: Array | int = VALUE
    derived: Sequence[Array] = ()  # further rows, which no weight is restored from


Layout = dict[str, Layer | Values | Array]  # an array is derived, and not restored


def array_of(weights: Tensor) -> Array:
    return np.asarray(weights.detach().cpu().numpy(), np.float64)


def state_scale(student: Student) -> Scale:
    if student.transformer is None:
        return Scale.plain(student.tags.in_features)
    return Scale.of(student.transformer.layers[-1].second.range)


def _byte_scales(reach: Array) -> Array:
    return np.asarray(ACTIVATION * FIXED_POINT["fraction"] / (reach * VALUE))


def _norm(norm: Norm) -> Values:
    scale, ones = Scale.of(norm.range), np.array([[FIXED_POINT["gain"]], [VALUE]])
    return Values(
        [norm.weight[None], norm.bias[None]], ones, [scale.centre * VALUE, _byte_scales(scale.reach)]
    )


def _block(block: Block, given: Scale) -> Layout:
    """Keys and values become weights. The softmax ignores a key's centre, and the query takes its scale."""
    query, key, value = map(Scale._make, np.split(np.array(Scale.of(block.attend_range)), 3, axis=1))
    widest = ((np.abs(query.centre) + query.reach) * key.reach).reshape(block.n_heads, -1).max(axis=1)
    head_units, fine = len(key.reach) // block.n_heads, FIXED_POINT["fine"] / VALUE
    outputs: dict[str, tuple[Array, Array | float]] = {
        "query": (fine * ACTIVATION * key.reach / widest.repeat(head_units), 0.0),
        "key": (fine * WEIGHT / key.reach, key.centre),
        "value": (fine * WEIGHT / value.reach, value.centre),
    }
    thirds = zip(outputs.items(), block.attend.weight.chunk(3), block.attend.bias.chunk(3), strict=True)
    score_step, hidden = widest / (ACTIVATION * WEIGHT * head_units**0.5), Scale.of_gelu(block.hidden_range)
    sharpness = (
        score_step * FIXED_POINT["fraction"] / FIXED_POINT["softmax_reach"] * FIXED_POINT["multiplier"]
    )
    return {
        **{name: Layer([weight], [bias], given, *output) for (name, output), weight, bias in thirds},
        "sharpness": np.rint(sharpness).astype(np.int32),
        "mix": Layer.of(block.mix, value),
        "first": _norm(block.first),
        "up": Layer.of(block.up, Scale.of(block.first.range)),
        "gelu": np.rint(_byte_scales(hidden.reach)).astype(np.int16),
        "down": Layer.of(block.down, hidden),
        "second": _norm(block.second),
    }


def _transformer(network: Transformer) -> Layout:
    layout: Layout = {"core": np.array([CORE], np.int32), "places": Values([network.places])}
    layout |= {"widen": Layer.of(network.widen), "norm": _norm(network.norm)}
    norm = network.norm
    for number, block in enumerate(network.layers):
        for name, own in _block(block, Scale.of(norm.range)).items():
            layout[f"block{number}.{name}"] = own._replace(groups=4) if isinstance(own, Layer) else own
        norm = block.second
    return layout


def _lstm(lstm: nn.LSTM) -> Layout:
    halved, layout = np.repeat(HALVED_GATES, lstm.hidden_size), Layout()
    for number, (by_input, by_state, *biases) in enumerate(lstm.all_weights):
        given = Scale.plain(by_input.shape[1] + by_state.shape[1])
        layout[f"lstm{number}"] = Layer([by_input, by_state], biases, given, halved)
    return layout


def encoder_layout(student: Student) -> Layout:
    """What the schemes share, but for the word table."""
    layout = _lstm(student.lstm) if student.transformer is None else _transformer(student.transformer)
    layout["facts"] = Values([student.facts.weight.T, student.facts.bias[None]])
    return layout | {name: Layer.of(getattr(student, name), state_scale(student)) for name in READ_OUTS}


def _score(name: str, out: nn.Linear) -> Layout:
    return {
        f"{name}.out": Values([out.weight[0]], FIXED_POINT["out"]),
        f"{name}.out_bias": Values([out.bias], FIXED_POINT["sum"]),
    }


def linker_layout(linker: Linker, states: Scale) -> Layout:
    size, words = linker.size, Scale.plain(3 * linker.size.word)
    # The kernels do not scale the shortlist's dot product.
    query_factors = np.where(np.arange(linker.query.out_features) < size.key, size.key**-0.5, 1.0)
    layout: Layout = {
        **{name: Layer.of(getattr(linker, name), states) for name in ("head", "edge_query", "edge_key")},
        **_score("head", linker.head_out),
        "edge_offsets": Values(list(linker.edge_offsets)),
        "edge_outs": Values([out.weight for out in linker.edge_out], FIXED_POINT["out"]),
        "mention": Layer.of(linker.mention, Scale(*np.hstack([states, states, words]))),
        "query": Layer.of(linker.query, factors=query_factors),
        "key": Layer.of(linker.key),
        "shortlist": np.array([size.shortlist, size.window], np.int32),
    }
    for number, own in enumerate(linker.rounds):
        name = f"round{number}"
        layout |= {f"{name}.sides": Layer.of(own.sides), f"{name}.product": Layer.of(own.product)}
        layout |= _score(name, own.out) | {f"{name}.facts": Values([own.facts.weight.T])}
    for number, gate in enumerate(linker.gates, 1):
        layout[f"round{number}.gate"] = Layer.of(gate, factors=HALVED_GATES[0])
    return layout
