"""The parser's network in floating point: its weights, its loss and the loss's gradient."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fastcoref._core.base.symbols import LABEL_COUNT
from fastcoref._core.text.parser import ARC_SCALE, OUTPUT_COLUMNS, distance_buckets
from fastcoref._util.arrays import Array
from fastcoref.training._front_end.syntax import kernels
from fastcoref.training._front_end.syntax.lstm import LstmPass, Schedule

Weights = dict[str, Array]

N_LAYERS = 2
DIRECTIONS = ("forward", "backward")
LSTM_PARTS = ("input", "state", "bias")

TAGS, QUERY, KEY, DISTANCE, LABEL_DEPENDENT, LABEL_HEAD = (
    OUTPUT_COLUMNS[name] for name in ("tags", "query", "key", "distance", "label_dependent", "label_head")
)
BUCKETS = distance_buckets()


class Size(NamedTuple):
    width: int  # of the embeddings, and of each direction's state
    input_dropout: float
    state_dropout: float


@dataclass
class Batch:
    lengths: Array  # of the sentences, longest first
    features: Array
    vectors: Array
    tags: Array
    heads: Array  # indexes in the batch
    labels: Array


def initial_weights(n_features: int, vector_width: int, width: int, random: np.random.Generator) -> Weights:
    def normal(rows: int, columns: int, deviation: float) -> Array:
        return random.standard_normal((rows, columns), np.float32) * np.float32(deviation)

    label_width = LABEL_HEAD.stop - LABEL_HEAD.start
    n_outputs = max(columns.stop for columns in OUTPUT_COLUMNS.values())
    weights = {
        "embeddings": normal(n_features, width, 0.02),
        "projection": normal(vector_width, width, 0.3 * vector_width**-0.5),
        "output.input": normal(2 * width, n_outputs, (2 * width) ** -0.5),
        "output.bias": np.zeros((1, n_outputs), np.float32),
        "label.distance": np.zeros((BUCKETS.max() + 1, label_width), np.float32),
        "label.input": normal(label_width, LABEL_COUNT, label_width**-0.5),
        "label.bias": np.zeros((1, LABEL_COUNT), np.float32),
    }
    weights["embeddings"][0] = 0
    for layer in range(N_LAYERS):
        depth = 2 * width if layer else width
        for direction in DIRECTIONS:
            name = f"{direction}{layer}"
            weights[f"{name}.input"] = normal(depth, 4 * width, depth**-0.5)
            weights[f"{name}.state"] = normal(width, 4 * width, 0.5 * width**-0.5)
            weights[f"{name}.bias"] = np.zeros((1, 4 * width), np.float32)
    return weights


def squashed(x: Array) -> tuple[Array, Array]:
    """The value and slope of `kernels.squash`."""
    x = np.clip(x, -2, 2)
    slope = 1 - 0.5 * np.abs(x)
    return 0.5 * x * (1 + slope), slope


def dropout_mask(shape: tuple[int, ...], rate: float, random: np.random.Generator) -> Array:
    threshold = round(256 * rate)
    draws = np.frombuffer(random.bytes(shape[0] * shape[1]), np.uint8).reshape(shape)
    return (draws >= threshold) * np.float32(256 / (256 - threshold))


def cross_entropy(scores: Array, gold: Array) -> tuple[float, Array]:
    """The summed loss, and the gradient of the scores."""
    # The floor keeps slow denormal numbers out of the gradients.
    chances = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -25))
    chances /= chances.sum(axis=1, keepdims=True)
    right = (np.arange(len(gold)), gold)
    loss = -float(np.log(chances[right]).sum(dtype=np.float64))
    chances[right] -= 1
    return loss, chances


def arc_loss(outputs: Array, batch: Batch, d_outputs: Array) -> float:
    """Each token chooses its head within the sentence. A root chooses itself."""
    (queries, query_slopes), (keys, key_slopes) = squashed(outputs[:, QUERY]), squashed(outputs[:, KEY])
    queries *= ARC_SCALE
    biases = np.ascontiguousarray(outputs[:, DISTANCE])
    d_queries, d_keys, d_biases = np.empty_like(queries), np.empty_like(keys), np.zeros_like(biases)
    loss, start = 0.0, 0
    for length in batch.lengths.tolist():
        span = slice(start, start + length)
        scores = queries[span] @ keys[span].T
        loss += kernels.head_softmax(scores, batch.heads[span] - start, BUCKETS, biases[span], d_biases[span])
        d_queries[span] = scores @ keys[span]
        d_keys[span] = scores.T @ queries[span]
        start += length
    d_outputs[:, QUERY] = d_queries * query_slopes * ARC_SCALE
    d_outputs[:, KEY] = d_keys * key_slopes
    d_outputs[:, DISTANCE] = d_biases
    return loss


def label_loss(weights: Weights, outputs: Array, batch: Batch, d_outputs: Array, gradients: Weights) -> float:
    """A hidden layer over the two ends of each true arc, and its length, chooses the label."""
    sentence_starts = np.repeat(np.cumsum(batch.lengths) - batch.lengths, batch.lengths)
    buckets = BUCKETS[np.arange(len(outputs)) - sentence_starts, batch.heads - sentence_starts]
    sums = outputs[:, LABEL_DEPENDENT] + outputs[batch.heads, LABEL_HEAD] + weights["label.distance"][buckets]
    hidden, slopes = squashed(sums)
    loss, d_scores = cross_entropy(hidden @ weights["label.input"] + weights["label.bias"], batch.labels)
    d_sums = d_scores @ weights["label.input"].T * slopes
    gradients["label.input"] = hidden.T @ d_scores
    gradients["label.bias"] = d_scores.sum(axis=0, keepdims=True)
    gradients["label.distance"] = sum_by_group(d_sums, buckets, len(weights["label.distance"]))
    d_outputs[:, LABEL_DEPENDENT] = d_sums
    d_outputs[:, LABEL_HEAD] = sum_by_group(d_sums, batch.heads, len(outputs))
    return loss


def sum_by_group(rows: Array, groups: Array, n_groups: int) -> Array:
    sums = np.zeros((1 + n_groups, rows.shape[1]), np.float32)
    kernels.spread_rows(sums, (groups.astype(np.int32) + 1).reshape(-1, 1), rows)
    return sums[1:]


def backpropagate(
    weights: Weights, batch: Batch, gradients: Weights, size: Size, random: np.random.Generator
) -> float:
    """Return the batch's loss. Adds to the gradient of the embeddings, and replaces the other gradients."""
    sums = batch.vectors @ weights["projection"]
    kernels.sum_rows(weights["embeddings"], batch.features, sums)
    states, input_slopes = squashed(sums)
    input_mask = dropout_mask(states.shape, size.input_dropout, random)
    states *= input_mask

    schedule = Schedule(batch.lengths)
    layers = []
    for layer in range(N_LAYERS):
        passes = {}
        for index, direction in enumerate(DIRECTIONS):
            name = f"{direction}{layer}"
            parts = (weights[f"{name}.input"], weights[f"{name}.state"], weights[f"{name}.bias"])
            passes[name] = LstmPass(states, parts, schedule, index)
        states = np.hstack([lstm.outputs for lstm in passes.values()])
        mask = dropout_mask(states.shape, size.state_dropout, random)
        states *= mask
        layers.append((passes, mask))

    outputs = states @ weights["output.input"]
    outputs += weights["output.bias"]
    d_outputs = np.zeros_like(outputs)
    loss, d_outputs[:, TAGS] = cross_entropy(outputs[:, TAGS], batch.tags)
    loss += arc_loss(outputs, batch, d_outputs) + label_loss(weights, outputs, batch, d_outputs, gradients)
    gradients["output.input"] = states.T @ d_outputs
    gradients["output.bias"] = d_outputs.sum(axis=0, keepdims=True)

    d_states = d_outputs @ weights["output.input"].T
    for passes, mask in reversed(layers):
        d_states *= mask
        d_inputs = []
        for (name, lstm), d_half in zip(passes.items(), np.hsplit(d_states, 2), strict=True):
            d_input, d_parts = lstm.backward(d_half)
            d_inputs.append(d_input)
            gradients.update({f"{name}.{part}": d for part, d in zip(LSTM_PARTS, d_parts, strict=True)})
        d_states = np.add(*d_inputs)
    d_states *= input_mask * input_slopes
    gradients["projection"] = batch.vectors.T @ d_states
    kernels.spread_rows(gradients["embeddings"], batch.features, d_states)
    return loss
