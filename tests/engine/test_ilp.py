import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.ilp_problems import banded, pack, with_entities

from fastcoref._engine import ilp
from fastcoref._engine.ilp import solve
from fastcoref.errors import UsageError


def links_of(program):
    _, bounds, antecedents, scores = (array.tolist() for array in program)
    return [list(zip(antecedents[a:b], scores[a:b], strict=True)) for a, b in itertools.pairwise(bounds)]


def brute_force(program):
    size = len(program[0])
    kept = np.arange(2**size)[:, None] >> np.arange(size) & 1
    totals = kept @ program[0].astype(np.int64)
    for candidate, links in enumerate(links_of(program)):
        best = np.zeros(len(kept), np.int64)
        for antecedent, score in links:
            best = np.maximum(best, kept[:, antecedent] * score)
        totals += kept[:, candidate] * best
    return int(totals.max())


def checked_objective(program, solution):
    """The objective, once the solution is shown to be feasible and to be worth what it claims."""
    total = 0
    for candidate, links in enumerate(links_of(program)):
        antecedent = solution.antecedents[candidate]
        if antecedent >= 0:
            assert solution.kept[candidate] and solution.kept[antecedent]
            total += max(score for target, score in links if target == antecedent)
        total += int(program[0][candidate]) if solution.kept[candidate] else 0
    assert total == solution.objective
    return total


def optimum(program, solver="auto", **options):
    solution = solve(*program, solver, **options)
    assert solution.optimal
    return checked_objective(program, solution)


@st.composite
def small_programs(draw):
    """Small scores make ties, and extreme ones try the arithmetic."""
    scores = draw(st.sampled_from([st.integers(-4, 4), st.integers(-(2**31), 2**31 - 1)]))
    heads = draw(st.lists(scores, max_size=9))
    links = [
        draw(st.lists(st.tuples(st.integers(0, position - 1), scores), max_size=4)) if position else []
        for position in range(len(heads))
    ]
    return pack(heads, links)


@settings(max_examples=150)
@given(small_programs())
def test_any_small_program_reaches_the_brute_force_optimum(program):
    assert optimum(program) == brute_force(program)


@pytest.mark.parametrize("scale", [4, 2**20])
def test_both_solvers_agree_with_brute_force(scale):
    for seed in range(200):
        program = banded(seed, 12, window=8, n_links=5, cost=0.5 + seed % 4 / 5, scale=scale)
        best = brute_force(program)
        assert optimum(program) == best
        if seed < 15:
            assert optimum(program, "cbc") == best


@pytest.mark.parametrize("seed", range(4))
def test_the_solvers_agree_on_programs_too_large_for_brute_force(seed):
    for program in (with_entities(seed, 200), banded(seed, 80), banded(seed, 80, cost=0.8, scale=16)):
        assert not solve(*program).used_cbc
        assert optimum(program) == optimum(program, "cbc")


@pytest.mark.parametrize("size", [300, 50_000])
def test_a_long_chain_reaches_the_optimum_of_a_plain_recurrence(size):
    random = np.random.default_rng(size)
    heads, gains = random.integers(-120, -80, size).tolist(), random.integers(80, 125, size).tolist()
    program = pack(heads, [[]] + [[(position - 1, gains[position])] for position in range(1, size)])
    dropped, kept = 0, heads[0]
    for head, gain in zip(heads[1:], gains[1:], strict=True):
        dropped, kept = max(dropped, kept), head + max(dropped, kept + gain)
    assert not solve(*program).used_cbc
    assert optimum(program) == max(dropped, kept) > 0
    if size < 1000:
        assert optimum(program, "cbc") == max(dropped, kept)


def test_a_head_that_scores_badly_is_kept_for_the_links_that_it_earns():
    solution = solve(*pack([-5, -1, -1, -1], [[], [(0, 4)], [(0, 4)], [(0, 1)]]))
    assert solution.kept.tolist() == [True, True, True, False]
    assert solution.antecedents.tolist() == [-1, 0, 0, -1]


def test_a_tie_goes_to_the_nearest_antecedent():
    assert solve(*pack([1, 1, 1], [[], [], [(1, 3), (0, 3)]])).antecedents.tolist() == [-1, -1, 1]


def test_cbc_silently_finishes_what_the_search_gives_up(capfd):
    program = banded(1, 60)
    solution = solve(*program, _node_limit=0)
    assert solution.used_cbc and solution.optimal
    assert checked_objective(program, solution) == optimum(program)
    assert capfd.readouterr() == ("", "")


def test_a_group_too_large_for_cbc_gets_a_feasible_solution_that_is_not_called_optimal(monkeypatch):
    monkeypatch.setattr(ilp, "_LARGEST_CBC_GROUP", 0)
    program = banded(1, 300, cost=0.8)
    solution = solve(*program, _node_limit=0)
    assert not solution.optimal and not solution.used_cbc
    assert 0 < checked_objective(program, solution) <= optimum(program)


def test_threads_get_the_same_solutions():
    def antecedents(seed):
        return solve(*banded(seed, 40), _node_limit=seed % 2 * 2000).antecedents.tolist()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(antecedents, range(12))) == list(map(antecedents, range(12)))


@pytest.mark.parametrize("solver", ilp.SOLVERS)
def test_programs_without_links(solver):
    assert optimum(pack([], []), solver) == 0
    assert optimum(pack([3, -2, 4], [[], [], []]), solver) == 7


@pytest.mark.parametrize(
    ("position", "array", "message"),
    [
        (0, np.zeros(2, np.int64), "int32"),
        (1, np.array([0, 1], np.int32), "one more link bound"),
        (1, np.array([0, 2, 1], np.int32), "out of order"),
        (2, np.array([1], np.int32), "does not point back"),
    ],
)
def test_a_malformed_program_is_refused(position, array, message):
    program = list(pack([1, 1], [[], [(0, 1)]]))
    program[position] = array
    with pytest.raises(UsageError, match=message):
        solve(*program)
