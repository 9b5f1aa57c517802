"""Markdown tables of scores, with 95% paired-bootstrap intervals."""

from collections.abc import Callable, Iterable

from fastcoref.evaluation._bootstrap import bootstrap
from fastcoref.evaluation._metrics import Counts


def interval(statistic: Callable[..., float], *systems: list[Counts], sign: str = "") -> str:
    value, low, high = (f"{100 * share:{sign}.1f}" for share in bootstrap(statistic, *systems))
    return f"{value} [{low}, {high}]"


def conll(total: Counts) -> float:
    return total.conll


def gain(before: list[Counts], after: list[Counts]) -> str:
    return interval(lambda one, other: other.conll - one.conll, before, after, sign="+")


def print_table(title: str, header: str, rows: Iterable[Iterable[object]]) -> None:
    print(f"\n**{title}**\n\n| {header} |\n{'|---' * (header.count('|') + 1)}|")
    for row in rows:
        print(
            "| "
            + " | ".join(f"{100 * cell:.1f}" if isinstance(cell, float) else str(cell) for cell in row)
            + " |",
            flush=True,
        )
