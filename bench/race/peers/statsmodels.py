"""statsmodels' Newton method, with a Gaussian penalty, and no rank check or standard errors."""

from __future__ import annotations

from functools import partial
from importlib import import_module

import numpy as np

from race.contest import Entrant, Library, Runner
from race.peers.common import binary_only, enter, needs_hessian, unweighted_only
from race.problem import Foreign, Problem

LIBRARY = Library("statsmodels", partial(import_module, "statsmodels.discrete.discrete_model"))


def _prepare(layout: str, problem: Problem) -> Runner:
    from statsmodels.base._penalized import PenalizedMixin
    from statsmodels.base._penalties import L2
    from statsmodels.discrete.discrete_model import Logit

    x = np.column_stack([problem.laid_out(layout), np.ones(len(problem.y))])
    penalty = L2(np.r_[np.ones(x.shape[1] - 1), 0])
    penalised = type("PenalisedLogit", (PenalizedMixin, Logit), {})

    def fit(tolerance: float) -> Foreign:
        model = penalised(
            problem.y, x, penal=penalty, pen_weight=0.5 / problem.c, check_rank=False, hasconst=True
        )
        return model.fit(method="newton", tol=tolerance, maxiter=100, disp=0, skip_hessian=True)

    return Runner(fit, lambda fitted: np.asarray(fitted.params))


def entrants(problem: Problem) -> list[Entrant]:
    unsuited = binary_only(problem) or needs_hessian(problem)
    unsuited = unsuited or unweighted_only(problem)
    layouts = problem.layouts("row-major", None, single=False)
    return enter("statsmodels", LIBRARY, _prepare, 1e-2, layouts, unsuited)
