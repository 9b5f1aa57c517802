"""The best one-to-one pairing in a sparse table of gains."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush
from itertools import count

Cell = tuple[int, int]  # a row and a column


def best_pairing(gains: Mapping[Cell, float]) -> list[Cell]:
    """The cells, no two in one row or column, with the greatest total. Gains must be positive.

    It is the Hungarian method by shortest paths, where adding a row costs only the part that its search
    visits. SciPy's solvers spend time on every column for each row, which is quadratic on a book.
    """
    offers: dict[int, dict[int, int]] = {}
    for (row, column), gain in gains.items():
        # A row that stays alone takes its own column ~row. Whole numbers keep ties exact.
        offers.setdefault(row, {~row: 0})[column] = round(gain * 2**40)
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
