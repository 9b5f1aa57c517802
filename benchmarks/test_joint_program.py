"""The joint ILP's compiled solver beside CBC and SciPy's HiGHS: pytest benchmarks/test_joint_program.py"""

import numpy as np
import pytest
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, milp
from support.ilp_problems import banded

from fastcoref._engine import ilp
from fastcoref._engine.decoding import coefficients


def scipy_objective(head_scores, link_bounds, antecedents, link_scores):
    n_heads, n_links = len(head_scores), len(link_scores)

    def incidence(candidates):
        return sparse.csr_array((np.ones(n_links), (np.arange(n_links), candidates)), (n_links, n_heads))

    owners = np.repeat(np.arange(n_heads), np.diff(link_bounds))
    rows = sparse.bmat(
        [[-sparse.eye(n_heads), incidence(owners).T], [-incidence(antecedents), sparse.eye(n_links)]]
    )
    solution = milp(
        -np.r_[head_scores, link_scores].astype(float),
        constraints=LinearConstraint(rows, ub=0),
        integrality=np.arange(n_heads + n_links) < n_heads,  # as for CBC: the best links are then whole too
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    assert solution.success
    return round(-solution.fun)


def own_objective(program, solver):
    solution = ilp.solve(*program, solver)
    assert solution.optimal and solution.used_cbc == (solver == "cbc")
    return solution.objective


SOLVERS = {
    "fastcoref": lambda program: own_objective(program, "auto"),
    "cbc": lambda program: own_objective(program, "cbc"),
    "scipy": lambda program: scipy_objective(*program),
}


@pytest.fixture(scope="module", params=["a document", "random scores"])
def problem(request, model, examples):
    """Its name, the program, and its optimum."""
    if request.param == "a document":
        reading = model.scorer.read(examples[0].analysis.doc)
        scored = coefficients(reading.score(reading.heads()), model.decoder.decoding)
        program = scored.head_scores, scored.bounds, scored.antecedents, scored.link_scores
    else:
        program = banded(0, 40, scale=2**10)
    SOLVERS["cbc"](banded(0, 5))  # imports CyLP before any timing
    return request.param, program, scipy_objective(*program)


@pytest.mark.parametrize("solver", SOLVERS)
def test_solve(benchmark, problem, solver):
    name, program, optimum = problem
    benchmark.group = f"ILP of {name}, {len(program[0])} candidates, {len(program[2]):,} links"
    assert benchmark(SOLVERS[solver], program) == optimum > 0
