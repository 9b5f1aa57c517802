"""The joint program, written out for the CBC solver."""

import ctypes
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from cylp.cy import CyClpSimplex, CyCoinPackedMatrix

from fastcoref._util.arrays import Array

# CBC's driver keeps its state in globals.
_LOCK = threading.Lock()
if sys.platform != "win32":  # or a child that is forked during a solve would find it locked for ever
    os.register_at_fork(before=_LOCK.acquire, after_in_parent=_LOCK.release, after_in_child=_LOCK.release)
# Unlike `signal.signal`, these work on any thread.
_get_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
_set_handler = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(
    ("PyOS_setsig", ctypes.pythonapi)
)


def choose_candidates(head_scores: Array, links: Array, node_limit: int) -> tuple[list[bool], bool]:
    """Return which candidates to keep, and whether that is proven optimal.

    Each row of `links` is (antecedent, candidate, score).
    """
    if not len(links):
        return (head_scores > 0).tolist(), True
    n_candidates = len(head_scores)
    with _LOCK, _keeping_ctrl_c():
        relaxation = _relaxation(head_scores, links)
        # Once the candidates are whole numbers, the best links are too.
        for candidate in range(n_candidates):
            relaxation.setInteger(candidate)
        model = relaxation.getCbcModel()
        model.logLevel = 0
        model.maximumNodes = node_limit
        model.allowableFractionGap = 0.0
        model.allowableGap = 0.5
        model.solve()
        kept = np.asarray(model.primalVariableSolution)[:n_candidates] > 0.5
        return kept.tolist(), model.status == "solution"


@contextmanager
def _keeping_ctrl_c() -> Iterator[None]:
    """CBC takes the signal over at each solve, and never gives it back."""
    handler = _get_handler(signal.SIGINT)
    try:
        yield
    finally:
        _set_handler(signal.SIGINT, handler)


def _relaxation(head_scores: Array, links: Array) -> CyClpSimplex:
    """Columns are the candidates, then the links. Rows are sum_u y_uv <= y_v, then y_uv <= y_u."""
    antecedents, owners, link_scores = links.T
    size = len(head_scores) + len(links)
    candidate_ids, link_ids = np.split(np.arange(size), [len(head_scores)])
    rows = np.concatenate([owners, link_ids, candidate_ids, link_ids]).astype(np.int32)
    columns = np.concatenate([link_ids, link_ids, candidate_ids, antecedents]).astype(np.int32)
    entries = np.repeat([1.0, -1.0], [2 * len(links), size])
    costs = -np.concatenate([head_scores, link_scores]).astype(np.float64)

    relaxation = CyClpSimplex()
    relaxation.logLevel = 0
    matrix = CyCoinPackedMatrix(True, rows, columns, entries)
    unbounded = np.full(size, -relaxation.getCoinInfinity())
    relaxation.loadProblem(matrix, np.zeros(size), np.ones(size), costs, unbounded, np.zeros(size))
    return relaxation
