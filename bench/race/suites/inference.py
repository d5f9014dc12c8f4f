"""Maximum likelihood with standard errors."""

from __future__ import annotations

from importlib import import_module

import numpy as np
from scipy.special import expit

from race import workloads
from race.contest import OGIVE, Contest, Entrant, Judge, Runner, Stage
from race.peers import ogive, statsmodels
from race.peers.common import either_blas
from race.problem import Array, Foreign, Problem
from race.suites.common import Settings

# A quarter of the tall workload is a million rows.
SHARE = 0.25
NEWTON_STEPS = 12


def _with_ones(problem: Problem) -> Array:
    return np.column_stack([np.ones(len(problem.y)), problem.x])


def _ours(problem: Problem) -> Runner:
    estimator = import_module("ogive").LogisticRegression

    def fit(_tolerance: None) -> Foreign:
        model = estimator(C=np.inf, options={"errors": "classical"})
        return model.fit(problem.x, problem.y).infer()

    return Runner(fit, lambda found: np.vstack([found.estimates, found.standard_errors]))


def _theirs(problem: Problem) -> Runner:
    from statsmodels.discrete.discrete_model import Logit

    x = _with_ones(problem)

    def fit(tolerance: float) -> Array:
        model = Logit(problem.y, x, check_rank=False, hasconst=True)
        fitted = model.fit(method="newton", tol=tolerance, maxiter=100, disp=0)
        return np.vstack([fitted.params, fitted.bse])

    return Runner(fit, np.asarray)


def _judge(stage: Stage) -> Judge:
    """The largest relative error in a standard error, or squared distance in standard errors."""
    x = _with_ones(stage.problem)
    weights = np.zeros(x.shape[1])
    for _ in range(NEWTON_STEPS):
        p = expit(x @ weights)
        covariance = np.linalg.inv(x.T * (p * (1 - p)) @ x)
        weights += covariance @ (x.T @ (stage.problem.y - p))
    errors = np.sqrt(np.diag(covariance))

    def error(found: Array) -> float:
        return float(np.max([((found[0] - weights) / errors) ** 2, np.abs(found[1] / errors - 1)]))

    return Judge(error)


def _entrants(_problem: Problem) -> list[Entrant]:
    peer = Entrant("statsmodels", statsmodels.LIBRARY, _theirs, 1e-2, "newton")
    return [Entrant(OGIVE, ogive.LIBRARY, _ours), *either_blas([peer])]


def contests(settings: Settings) -> list[Contest]:
    source = settings.generated(workloads.tall, SHARE)
    return [Contest("standard-errors", *source, _entrants, _judge, 25)]
