"""Snap ML's coordinate descent, on the primal or the dual problem. It computes in float32."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from race.contest import Entrant, Library, Runner, cores
from race.peers.common import UNLIMITED, binary_only, enter, model_of, unweighted_only
from race.problem import Foreign, Problem

LIBRARY = Library("snapml", partial(import_module, "snapml"))
# The intercept is a penalised column of this value. A large one frees it at no cost to the primal
# method, but slows the dual one.
INTERCEPT_COLUMN = {"primal": 1000.0, "dual": 3.0}


def _prepare(form: str, layout: str, problem: Problem) -> Runner:
    import snapml

    x, y = problem.laid_out(layout), problem.y.astype("float32")

    def fit(tolerance: float) -> Foreign:
        model = snapml.LogisticRegression(
            regularizer=1 / problem.c,
            dual=form == "dual",
            fit_intercept=True,
            intercept_scaling=INTERCEPT_COLUMN[form],
            tol=tolerance,
            max_iter=UNLIMITED,
            n_jobs=cores(),
            random_state=0,
        )
        return model.fit(x, y)

    return Runner(fit, model_of)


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
