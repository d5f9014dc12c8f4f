"""The race's own logic: its objective, its proof of the optimum, and its searches."""

import math
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.optimize import minimize

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "bench"))

from race.contest import GAP, OGIVE, Outcome, Result
from race.objective import Objective
from race.problem import Problem
from race.search import Capped, Search, Timing
from race.standings import standing


def test_objective_matches_a_derivation():
    problem = Problem(np.array([[1.0], [2.0]]), np.array([0.0, 1.0]), np.array([3.0, 1.0]), c=4)
    expected = 3 * math.log(1 + math.exp(1)) + math.log(1 + math.exp(-3)) + 2**2 / (2 * 4)
    assert Objective(problem).value(np.array([2.0, -1.0])) == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("layout", [np.asarray, sp.csr_matrix])
def test_optimum_matches_scipy_and_proof_bounds_the_gap(classes, layout):
    rng = np.random.default_rng(classes)
    x, y = rng.standard_normal((60, 3)) + 1, np.arange(60.0) % classes
    objective = Objective(Problem(layout(x), y, rng.random(60), c=0.5))
    found = minimize(objective.value, np.zeros(4 * objective.problem.outputs), tol=1e-10)
    optimum = objective.optimum()
    assert optimum.proof <= 1e-8
    assert abs(optimum.gap(found.fun)) <= 1e-8
    moved = (found.x + 0.01 * rng.standard_normal(found.x.size)).reshape(-1, 4)
    assert objective.proof(moved) >= optimum.gap(objective.value(moved)) > GAP


class HalvingSolver:
    """Each iteration takes 10 ms and halves the gap, so 20 of them reach 1e-6."""

    def __init__(self, floor=0.0):
        self.floor, self.runs = floor, 0

    def _after(self, iterations, cap):
        if iterations / 100 > cap:
            raise Capped
        return Timing(iterations / 100, np.array(max(0.5**iterations, self.floor)))

    def time(self, setting, cap, counted=False, repeats=0):
        self.runs += 1
        return self._after(setting if counted else math.ceil(-2 * math.log2(setting)), cap)

    def trace(self, cap, proceed):
        for iterations in range(1, 100):
            if not proceed(self._after(iterations, math.inf)):  # The search must stop it.
                return


def search(solver, cap):
    return Search(solver, float, Result("peer"), cap)


@pytest.mark.parametrize("start", [0.3, 1e-3, 1e-6])
def test_tolerance_search_finds_the_fewest_iterations(start):
    solver = HalvingSolver()
    found = search(solver, cap=10)
    found.by_tolerance(start)
    assert found.result.seconds == 0.2
    assert solver.runs <= 8


def test_a_tight_start_that_meets_the_cap_does_not_rule_a_peer_out():
    found = search(HalvingSolver(), cap=0.25)
    found.by_tolerance(1e-5)
    assert found.result.seconds is not None
    assert found.result.over is None


def test_trace_finds_the_first_iteration_within_the_gap():
    found = search(HalvingSolver(), cap=10)
    assert found.by_trace()
    found.repeat()
    assert (found.result.seconds, found.result.setting) == (0.2, "20 iterations")


@pytest.mark.parametrize("method", [Search.by_trace, lambda found: found.by_tolerance(1e-3)])
def test_no_time_is_given_without_reaching_the_gap(method):
    slow, stuck = search(HalvingSolver(), cap=0.15), search(HalvingSolver(floor=1e-5), cap=10)
    method(slow)
    method(stuck)
    assert (slow.result.seconds, slow.result.over) == (None, 0.15)
    assert (stuck.result.seconds, stuck.result.over) == (None, None)


def test_ratio_is_to_the_fastest_peer_or_else_a_lower_bound():
    def ratio(*results):
        return standing(Outcome("suite", "name", "data", 0, None, None, list(results))).ratio

    ogive, capped = Result(OGIVE, seconds=2), Result("capped", over=40)
    assert ratio(ogive, capped, Result("slow", seconds=30), Result("fast", seconds=10)) == 5
    assert ratio(ogive, capped, Result("absent", note="not installed")) == 20
    assert ratio(Result(OGIVE, note="stops at a gap of 1e-3"), capped) is None
