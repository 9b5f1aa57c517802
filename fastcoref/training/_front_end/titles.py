"""Chooses the part of a gazetteer that a model carries with it."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable

from fastcoref._core.marks.gazetteer_builder import TableBuilder
from fastcoref._core.text.analysis import Analysis
from fastcoref._store.gazetteer import BUCKET_BYTES, Gazetteer
from fastcoref._util.arrays import Array


def compact_titles(
    gazetteer: Gazetteer, analyses: Iterable[Analysis], limit_bytes: int = 1_500_000
) -> dict[str, Array]:
    """Hashes of the multi-word and capitalised titles that the texts use, as many of the commonest as fit."""
    counts: Counter[str] = Counter()
    for analysis in analyses:
        counts.update(" ".join(title.split()) for title in gazetteer.distinctive_titles(analysis))
    totals: Counter[str] = Counter()
    spellings: dict[str, str] = {}  # lower() only groups them: it respells some letters that the table keeps
    for title, count in counts.items():
        totals[spellings.setdefault(title.lower(), title)] += count
    titles = [title for title, _ in totals.most_common()]

    def builder(n_titles: int) -> TableBuilder:
        commonest = TableBuilder()
        commonest.add_lines("\n".join(titles[:n_titles]))
        return commonest

    n_fitting = bisect_right(
        range(1, len(titles) + 1), limit_bytes, key=lambda n: builder(n).n_buckets() * BUCKET_BYTES
    )
    return {"slots": builder(n_fitting).table()}
