"""Joint inference: choose the candidates to keep and their links at once.

    maximise    sum g_v y_v + sum f_uv y_uv       over u < v
    subject to  sum_u y_uv <= y_v  and  y_uv <= y_u

Work is limited by nodes and never by the clock, so the same program always has the same solution.
"""

from typing import NamedTuple

from fastcoref._core.ilp.search import Search
from fastcoref._util.arrays import Array
from fastcoref.errors import UsageError

SOLVERS = ("auto", "cbc")

NODES_PER_CANDIDATE = 2000
# Beyond this many candidates and links, CBC's first relaxation alone can take minutes.
_LARGEST_CBC_GROUP = 5000
_CBC_NODES_FOR_GROUP = 100
_CBC_NODES_FOR_WHOLE = 20_000


class Solution(NamedTuple):
    kept: Array
    antecedents: Array  # -1 for none
    objective: int
    optimal: bool
    used_cbc: bool


def solve(
    head_scores: Array,
    link_bounds: Array,
    antecedents: Array,
    link_scores: Array,
    solver: str = "auto",
    *,
    _node_limit: int = NODES_PER_CANDIDATE,
) -> Solution:
    """Solve the program in which candidate v has the links `link_bounds[v]:link_bounds[v + 1]`.

    A kept candidate takes its best positive link, the nearest on ties. One that adds nothing is dropped.
    """
    if solver not in SOLVERS:
        raise UsageError(f"There is no solver {solver!r}. Choose from: {', '.join(SOLVERS)}.")
    try:
        search = Search(head_scores, link_bounds, antecedents, link_scores)
    except UsageError:
        raise
    except (TypeError, ValueError) as error:
        raise UsageError(f"The program must be four flat, contiguous int32 arrays ({error}).") from None

    optimal, used_cbc = True, False
    if solver == "auto":
        for group in search.run(_node_limit):
            if search.group_size(group) <= _LARGEST_CBC_GROUP:
                optimal &= _solve_with_cbc(search, group, _CBC_NODES_FOR_GROUP)
                used_cbc = True
            else:
                optimal = False
    elif len(head_scores):
        search.take_whole()
        optimal, used_cbc = _solve_with_cbc(search, 0, _CBC_NODES_FOR_WHOLE), True
    return Solution(*search.finish(), optimal, used_cbc)


def _solve_with_cbc(search: Search, group: int, node_limit: int) -> bool:
    from fastcoref._engine.cbc import choose_candidates  # CyLP and SciPy are slow to import

    kept, proven = choose_candidates(*search.export_group(group), node_limit)
    return search.offer(group, kept) and proven
