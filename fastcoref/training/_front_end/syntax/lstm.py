"""One direction of an LSTM over a batch of sentences, with its gradient."""

from itertools import pairwise

import numpy as np

from fastcoref._util.arrays import Array
from fastcoref.training._front_end.syntax import kernels


class Schedule:
    """Orders a batch's tokens by time step, so that one product advances every unfinished sentence."""

    def __init__(self, lengths: Array) -> None:
        """Take the sentences' lengths, longest first."""
        ends = np.cumsum(lengths)
        step, sentence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        self.orders = ((ends - lengths)[sentence] + step, ends[sentence] - 1 - step)  # forward, backward
        self.inverses = tuple(np.argsort(order) for order in self.orders)
        sizes = np.bincount(step)
        bounds = [0, *np.cumsum(sizes).tolist()]
        self.steps = [slice(start, end) for start, end in pairwise(bounds)]
        self.n_sentences = len(lengths)
        # Histories begin with a blank row for each sentence. These are the rows that precede each token.
        self.previous = np.where(step, np.arange(len(step)) + len(lengths) - sizes[step - 1], sentence)


class LstmPass:
    """Runs on construction, and keeps what the gradient needs."""

    def __init__(
        self, inputs: Array, weights: tuple[Array, Array, Array], schedule: Schedule, direction: int
    ) -> None:
        self.input_weights, self.state_weights, bias = weights
        self.schedule = schedule
        self.order, self.inverse = schedule.orders[direction], schedule.inverses[direction]
        self.inputs = inputs[self.order]
        self.gates = self.inputs @ self.input_weights
        self.gates += bias
        n_blank = schedule.n_sentences
        self.states, self.cells = np.zeros((2, n_blank + len(inputs), len(self.state_weights)), np.float32)
        states, cells = self.states[n_blank:], self.cells[n_blank:]
        for step in schedule.steps:
            before = self._rows_before(step)
            recurrent = self.states[before] @ self.state_weights
            kernels.lstm_step(self.gates[step], recurrent, self.cells[before], cells[step], states[step])
        self.outputs: Array = states[self.inverse]

    def _rows_before(self, step: slice) -> slice:
        first = self.schedule.previous[step.start]
        return slice(first, first + step.stop - step.start)

    def backward(self, d_outputs: Array) -> tuple[Array, tuple[Array, Array, Array]]:
        """The gradients of the inputs and of the weights. Call it once."""
        n_blank = self.schedule.n_sentences
        d_states = np.zeros_like(self.states)
        d_token_states, cells = d_states[n_blank:], self.cells[n_blank:]
        d_token_states[:] = d_outputs[self.order]
        d_cells = np.zeros_like(self.cells[:n_blank])
        transposed = np.ascontiguousarray(self.state_weights.T)
        d_gates = self.gates
        for step in reversed(self.schedule.steps):
            before = self._rows_before(step)
            kernels.lstm_step_back(
                d_gates[step], self.cells[before], cells[step], d_token_states[step], d_cells
            )
            d_states[before] += d_gates[step] @ transposed
        d_bias = np.ones((1, len(d_gates)), np.float32) @ d_gates
        d_weights = (self.inputs.T @ d_gates, self.states[self.schedule.previous].T @ d_gates, d_bias)
        return (d_gates @ self.input_weights.T)[self.inverse], d_weights
