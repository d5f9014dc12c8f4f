"""Each fit of a wild problem is within its tolerance of a reference, or says that it is not.

To run more than the first few, give a range of seeds, and perhaps an L1 ratio:

    PYTHONPATH=build-dev/python .venv/bin/python tests/stress/test_random_problems.py 0 10000
"""

import sys
import warnings
from collections import Counter

import numpy as np
import ogive
import pytest
from extended_newton import Reference
from threadpoolctl import ThreadpoolController
from wild_problems import Problem, draw

POOLS = ThreadpoolController()


def fit(problem, method):
    if problem.classes:
        model = ogive.LogisticRegression(C=problem.c, l1_ratio=problem.l1_ratio, method=method)
    elif problem.l1_ratio:
        total = len(problem.y) if problem.weights is None else problem.weights.sum()
        model = ogive.ElasticNet(1 / (problem.c * total), l1_ratio=problem.l1_ratio, method=method)
    elif problem.c < np.inf:
        model = ogive.Ridge(alpha=1 / problem.c, method=method)
    else:
        model = ogive.LinearRegression(method=method)
    with warnings.catch_warnings(action="ignore"):
        return model.fit(problem.x, problem.y, problem.weights)


@POOLS.wrap(limits=1, user_api="blas")  # Its matrices are too small to share.
def outcome(problem, method="auto"):
    """How the fit stopped, and what is wrong with it, if anything."""
    model = fit(problem, method)
    summary = model.fit_summary_
    if not summary.converged:
        must_converge = problem.c < np.inf and problem.l1_ratio == 0 and method == "auto"
        return summary.stop, summary.reason if must_converge else None
    reference = Reference(problem)
    start = reference.parameters(model.coef_, model.intercept_)
    value, lowest = reference.evaluate(start)[0], reference.lowest(start)
    if problem.classes:
        allowed = min(1e-6 * lowest, 0.01) + 1e-15 * len(problem.y)
    else:
        allowed = 1e-6 * lowest + 1e-24 * (reference.weights * reference.targets**2).sum()
    return summary.stop, f"{value} against {lowest}" if value - lowest > allowed else None


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_default_fits(first):
    faults = {seed: outcome(draw(seed))[1] for seed in range(first, first + 30)}
    assert {seed: fault for seed, fault in faults.items() if fault} == {}


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(124, id="heavy tails"),
        pytest.param(2023, id="columns equal but for rounding"),
        pytest.param(2779, id="steps that gain nothing"),
        pytest.param(5171, id="a class of almost no weight"),
        pytest.param(6679, id="a saturated score that moves by 1"),
        pytest.param(9218, id="the same, under Newton's method"),
    ],
)
def test_hard_problems(seed):
    stop, fault = outcome(draw(seed))
    assert fault is None
    assert stop != "iteration-limit"


@pytest.mark.parametrize("method", ["lbfgs", "newton", "newton-cg", "cg"])
def test_chosen_solvers(method):
    faults = {seed: outcome(draw(seed), method)[1] for seed in range(200, 210)}
    assert {seed: fault for seed, fault in faults.items() if fault} == {}


@pytest.mark.plain_build
@pytest.mark.parametrize("l1_ratio", [0.5, 1])
def test_sparse_priors(l1_ratio):
    faults = {seed: outcome(draw(seed, l1_ratio))[1] for seed in range(20)}
    assert {seed: fault for seed, fault in faults.items() if fault} == {}


@pytest.mark.parametrize(
    "seed", [pytest.param(153, id="dependent columns"), pytest.param(243, id="saturated rows")]
)
def test_hard_problems_with_an_l1_term(seed):
    summary = fit(draw(seed, l1_ratio=1), "auto").fit_summary_
    assert summary.converged
    assert summary.passes < 500


def test_the_reference_soft_thresholds():
    # Orthonormal columns: each weight is its least-squares value, moved towards zero by 1.
    x = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) / 2
    reference = Reference(Problem(x, x @ [3, 0.5], None, 0, 1, l1_ratio=1))
    assert reference.lowest(reference.parameters([-1.0, 2.0], 0.0)) == pytest.approx(2.625)


def test_the_reference_leaves_an_outlier_behind():
    problem = draw(0)
    problem.x = np.array([0, 0, 0, 1, 1, 1, 1, 1, 1e8])[:, None]
    problem.y = np.array([1, 0, 0, 1, 1, 1, 1, 0, 1])
    problem.weights, problem.classes, problem.c = None, 2, np.inf
    reference = Reference(problem)
    without_outlier = -np.log([1 / 3, 2 / 3, 2 / 3, 0.8, 0.8, 0.8, 0.8, 0.2]).sum()
    assert reference.lowest(reference.parameters([0.0], 0.0)) == pytest.approx(without_outlier)


if __name__ == "__main__":
    stops = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        problem = draw(seed, *map(float, sys.argv[3:]))
        stop, fault = outcome(problem)
        stops["with a prior" if problem.c < np.inf else "without", "FAULT" if fault else stop] += 1
        if fault:
            print(f"{seed}: {problem}: {stop}: {fault}", flush=True)
    print(*sorted(stops.items()), sep="\n")
    sys.exit(any(stop == "FAULT" for _, stop in stops))
