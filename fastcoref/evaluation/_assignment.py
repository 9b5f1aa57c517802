"""The best one-to-one pairing in a sparse table of gains."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count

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
    if len(rows) * len(columns) > _DENSE_LIMIT:
        return _pair_sparse(cells, gains)

    import numpy as np
    from scipy.optimize import linear_sum_assignment

    table = np.zeros((len(rows), len(columns)))
    row_at = np.searchsorted(rows, [row for row, _ in cells])
    table[row_at, np.searchsorted(columns, [column for _, column in cells])] = [gains[c] for c in cells]
    pairs = [(rows[i], columns[j]) for i, j in zip(*linear_sum_assignment(table, maximize=True), strict=True)]
    return [cell for cell in pairs if cell in gains]


def _pair_sparse(cells: list[Cell], gains: Mapping[Cell, float]) -> list[Cell]:
    """The Hungarian method by shortest paths, where adding a row costs only the part that its search visits.

    SciPy's sparse solver spends time on every column for each row, which is quadratic on a book.
    """
    offers: dict[int, dict[int, int]] = {}
    for row, column in cells:
        # A row that stays alone takes its own column ~row. Whole numbers keep ties exact.
        offers.setdefault(row, {~row: 0})[column] = round(gains[row, column] * 2**40)
    holders: dict[int, int] = {}
    prices: dict[int, int] = defaultdict(int)
    for row in offers:
        _add_row(row, offers, holders, prices)
    return [(row, column) for column, row in holders.items() if column >= 0]


def _add_row(
    new: int, offers: Mapping[int, Mapping[int, int]], holders: dict[int, int], prices: dict[int, int]
) -> None:
    settled: dict[int, tuple[int, int | None]] = {}  # a column's distance, and the column before it
    waiting: list[tuple[int, bool, int, int, int | None]] = []
    order = count()
    row, base, column = new, 0, None
    while True:
        for other, gain in offers[row].items():
            if other not in settled:  # of equally near columns, a free one ends the search soonest
                heappush(waiting, (base + prices[other] - gain, other in holders, next(order), other, column))
        while column is None or column in settled:
            distance, _, _, column, before = heappop(waiting)
        settled[column] = distance, before
        if column not in holders:
            break
        row = holders[column]
        base = distance + offers[row][column] - prices[column]
    for other, (own_distance, _) in settled.items():
        prices[other] += distance - own_distance
    while column is not None:
        before = settled[column][1]
        holders[column] = new if before is None else holders[before]
        column = before
