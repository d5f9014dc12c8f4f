"""scikit-learn, and scikit-learn-intelex (oneDAL), which shares its interface and optimisers."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from unittest.mock import patch

import numpy as np

from race.contest import Entrant, Library, Runner
from race.peers.common import UNLIMITED, enter, model_of, needs_hessian, unweighted_only
from race.problem import Array, Foreign, Problem

LIBRARY = Library("scikit-learn", partial(import_module, "sklearn.linear_model"))
ONEDAL = Library("scikit-learn-intelex", partial(import_module, "sklearnex.linear_model"))


@contextmanager
def _watching(solver: str, show: Callable[[Array], None]) -> Iterator[None]:
    """Shows each iterate. Most solvers have no callback, so this wraps a step of their loops."""
    import scipy.optimize
    from sklearn.linear_model._glm._newton_solver import NewtonSolver
    from sklearn.utils import optimize

    minimize, line_search = scipy.optimize.minimize, optimize._line_search_wolfe12
    check_convergence = NewtonSolver.check_convergence

    def watched_minimize(*arguments: Foreign, **options: Foreign) -> Foreign:
        return minimize(*arguments, **{**options, "callback": show})

    def watched_line_search(*arguments: Foreign, **options: Foreign) -> Foreign:
        found = line_search(*arguments, **options)
        show(arguments[2] + found[0] * arguments[3])
        return found

    def watched_check(newton: Foreign, *arguments: Foreign, **options: Foreign) -> None:
        show(newton.coef)
        check_convergence(newton, *arguments, **options)

    # newton-cholesky turns to lbfgs when its Hessian is singular.
    with patch.object(scipy.optimize, "minimize", watched_minimize):
        if solver == "newton-cg":
            hook = patch.object(optimize, "_line_search_wolfe12", watched_line_search)
        else:
            hook = patch.object(NewtonSolver, "check_convergence", watched_check)
        with hook:
            yield


def _prepare(package: str, solver: str, layout: str, problem: Problem) -> Runner:
    os.environ["SKLEARNEX_PREVIEW"] = "1"  # Without this, oneDAL leaves newton-cg to scikit-learn.
    estimator = import_module(f"{package}.linear_model").LogisticRegression
    x = problem.laid_out(layout)
    y = problem.y.astype(x.dtype)

    def fit(tolerance: float, iterations: int = UNLIMITED) -> Foreign:
        model = estimator(
            C=problem.c, solver=solver, tol=tolerance, max_iter=iterations, random_state=0
        )
        return model.fit(x, y, sample_weight=problem.weights)

    def unpack(flat: Array) -> Array:
        if package == "sklearn":
            return flat.reshape(problem.outputs, -1, order="F")
        return np.roll(flat.reshape(problem.outputs, -1), -1, axis=1)

    def trace(show: Callable[[Array], None]) -> None:
        with _watching(solver, lambda flat: show(unpack(flat))):
            fit(0)

    if solver == "saga":
        return Runner(fit, model_of)
    return Runner(fit, model_of, trace, partial(fit, 0))


def entrants(problem: Problem, solver: str) -> list[Entrant]:
    unsuited = needs_hessian(problem) if solver == "newton-cholesky" else ""
    prepare, layouts = partial(_prepare, "sklearn", solver), problem.layouts("row-major", "CSR")
    return enter(f"scikit-learn {solver}", LIBRARY, prepare, 1e-3, layouts, unsuited)


def onedal_entrants(problem: Problem, solver: str) -> list[Entrant]:
    # With weights or sparse input it runs scikit-learn's own code.
    unsuited = unweighted_only(problem)
    prepare, layouts = partial(_prepare, "sklearnex", solver), problem.layouts("row-major", None)
    return enter(f"oneDAL {solver}", ONEDAL, prepare, 1e-3, layouts, unsuited)
