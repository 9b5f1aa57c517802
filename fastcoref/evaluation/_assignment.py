"""The best one-to-one pairing in a sparse table of gains."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

Cell = tuple[int, int]  # a row and a column

_DENSE_LIMIT = 250_000  # cells


def components(cells: Iterable[Cell]) -> Iterator[list[Cell]]:
    """Group the cells that are connected by shared rows and columns."""
    columns_of: dict[int, list[int]] = defaultdict(list)
    rows_of: dict[int, list[int]] = defaultdict(list)
    for row, column in cells:
        columns_of[row].append(column)
        rows_of[column].append(row)
    for first in list(columns_of):
        component, waiting = [], [first]
        while waiting:
            row = waiting.pop()
            for column in columns_of.pop(row, ()):
                component.append((row, column))
                waiting += rows_of.pop(column, ())
        if component:
            yield component


def best_pairing(gains: Mapping[Cell, float]) -> list[Cell]:
    """The cells, no two in one row or column, with the greatest total. Gains must be positive."""
    return [cell for component in components(gains) for cell in _pair_component(component, gains)]


def _pair_component(cells: list[Cell], gains: Mapping[Cell, float]) -> list[Cell]:
    if len(cells) == 1:
        return cells
    rows, columns = sorted({row for row, _ in cells}), sorted({column for _, column in cells})
    if len(rows) == 1 or len(columns) == 1:
        return [max(cells, key=gains.__getitem__)]

    import numpy as np

    row_at = np.searchsorted(rows, [row for row, _ in cells])
    column_at = np.searchsorted(columns, [column for _, column in cells])
    values = np.array([gains[cell] for cell in cells], dtype=float)
    if len(rows) * len(columns) <= _DENSE_LIMIT:
        from scipy.optimize import linear_sum_assignment

        table = np.zeros((len(rows), len(columns)))
        table[row_at, column_at] = values
        chosen = linear_sum_assignment(table, maximize=True)
    else:
        from scipy.sparse import csr_matrix, hstack, identity
        from scipy.sparse.csgraph import min_weight_full_bipartite_matching

        # The solver must match every row, so each gets a spare column. It takes a zero for a missing
        # edge, so all gains rise by one, and its sums are exact only for whole numbers.
        unit = 2.0**30
        real = csr_matrix((np.round((values + 1) * unit), (row_at, column_at)))
        table = hstack([real, identity(len(rows)) * unit], format="csr")
        chosen = min_weight_full_bipartite_matching(table, maximize=True)
    pairs = [(rows[i], columns[j]) for i, j in zip(*chosen, strict=True) if j < len(columns)]
    return [cell for cell in pairs if cell in gains]
