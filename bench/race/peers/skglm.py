"""skglm's proximal Newton method. Its just-in-time compilation is not timed."""

from __future__ import annotations

import numpy as np

from race.contest import Entrant, Library, Runner
from race.peers.common import binary_only, enter, unweighted_only
from race.problem import Array, Foreign, Problem, miniature


def _solver(tolerance: float, columns: int) -> Foreign:
    from skglm.solvers import ProxNewton

    return ProxNewton(p0=columns, tol=tolerance, max_iter=1000, fit_intercept=True)


def _prepare(layout: str, problem: Problem) -> Runner:
    from skglm.datafits import Logistic
    from skglm.penalties import L1_plus_L2

    x, signs = problem.laid_out(layout), 2 * problem.y - 1
    penalty = L1_plus_L2(1 / (problem.c * len(signs)), 0.0)
    return Runner(
        # With no L1 penalty every weight is active, so the working set starts full.
        lambda tolerance: _solver(tolerance, x.shape[1]).solve(x, signs, Logistic(), penalty),
        lambda solved: np.asarray(solved[0]),
    )


def prepare_path(c_values: Array, problem: Problem) -> Runner:
    from skglm.datafits import Logistic
    from skglm.penalties import L1_plus_L2

    x, signs = problem.laid_out("column-major float64"), 2 * problem.y - 1

    def fit(tolerance: float) -> list[Array]:
        solver, models = _solver(tolerance, 10), [np.zeros(x.shape[1] + 1)]
        for c in c_values:
            start, penalty = models[-1].copy(), L1_plus_L2(1 / (c * len(signs)), 1.0)
            scores = x @ start[:-1] + start[-1]
            models.append(solver.solve(x, signs, Logistic(), penalty, start, scores)[0])
        return models[1:]

    return Runner(fit, np.array)


def _compile() -> None:
    for layout in ("column-major float64", "CSC float64"):
        _prepare(layout, miniature()).run(1e-6)


LIBRARY = Library("skglm", _compile)


def entrants(problem: Problem) -> list[Entrant]:
    unsuited = binary_only(problem) or unweighted_only(problem)
    layouts = problem.layouts("column-major", "CSC", single=False)
    return enter("skglm", LIBRARY, _prepare, 1e-4, layouts, unsuited)
