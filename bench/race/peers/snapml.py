"""Snap ML's coordinate descent, on the primal or the dual problem. It computes in float32."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np
import scipy.sparse as sp

from race.contest import Entrant, Library, Runner, cores
from race.peers.common import UNLIMITED, binary_only, enter, unweighted_only
from race.problem import Array, Foreign, Problem

LIBRARY = Library("snapml", partial(import_module, "snapml"))
# The intercept is a penalised column of this value. A large one frees it at no cost to the primal
# method, but slows the dual one.
INTERCEPT_COLUMN = {"primal": 1000.0, "dual": 3.0}


def _prepare(form: str, layout: str, problem: Problem) -> Runner:
    import snapml

    # Its own intercept is reported as 0 by the primal method, and unscaled by the dual one.
    constant = np.full((len(problem.y), 1), INTERCEPT_COLUMN[form])
    stack = sp.hstack if sp.issparse(problem.x) else np.hstack
    x = replace(problem, x=stack([problem.x, constant])).laid_out(layout)
    y = problem.y.astype("float32")

    def fit(tolerance: float) -> Foreign:
        model = snapml.LogisticRegression(
            regularizer=1 / problem.c,
            dual=form == "dual",
            tol=tolerance,
            max_iter=UNLIMITED,
            n_jobs=cores(),
            random_state=0,
        )
        return model.fit(x, y)

    def answer(fitted: Foreign) -> Array:
        weights = np.ravel(fitted.coef_)
        return np.append(weights[:-1], weights[-1] * INTERCEPT_COLUMN[form])

    return Runner(fit, answer)


def entrants(problem: Problem, form: str) -> list[Entrant]:
    orders = ("row-major", "CSR") if form == "dual" else ("column-major", "CSC")
    layouts = [each.replace("64", "32") for each in problem.layouts(*orders, single=False)]
    prepare = partial(_prepare, form)
    return enter(
        f"Snap ML {form}",
        LIBRARY,
        prepare,
        1e-3,
        layouts,
        binary_only(problem) or unweighted_only(problem),
    )
