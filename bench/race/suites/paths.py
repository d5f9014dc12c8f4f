"""An L1 path, and a cross-validated prior. Every entrant gets the same values of C."""

from __future__ import annotations

from functools import partial

import numpy as np

from race import judges, workloads
from race.contest import OGIVE, Contest, Entrant, Judge, Stage
from race.peers import estimators, glmnet, ogive, scikit_learn, skglm
from race.problem import Array, Foreign, Problem
from race.suites.common import Settings

FOLDS, GRID = 5, np.geomspace(1e-4, 1e4, 10)  # scikit-learn's defaults.


def _path_values(problem: Problem) -> Array:
    """100 values, from where the first weight leaves zero to 1,000 times that."""
    steepest = float(np.abs(problem.x.T @ (problem.y - problem.y.mean())).max())
    return np.geomspace(1, 1000, 100) / steepest


def _path_entrants(problem: Problem) -> list[Entrant]:
    values = _path_values(problem)
    return [
        Entrant(OGIVE, ogive.LIBRARY, partial(ogive.prepare_path, values)),
        Entrant("glmnet", glmnet.LIBRARY, partial(glmnet.prepare_path, values), 1e-8),
        Entrant("skglm", skglm.LIBRARY, partial(skglm.prepare_path, values), 1e-4),
    ]


def _path_judge(stage: Stage) -> Judge:
    return judges.l1_path(_path_values(stage.problem), stage)


def _cross_validators(_problem: Problem) -> list[Entrant]:
    def prepare(module: str, **options: Foreign) -> Foreign:
        path = f"{module}.LogisticRegressionCV"
        return partial(estimators.prepare_cross_validation, path, options, GRID, FOLDS)

    return [
        Entrant(OGIVE, ogive.LIBRARY, prepare("ogive")),
        *(
            Entrant(
                f"scikit-learn {solver}",
                scikit_learn.LIBRARY,
                prepare("sklearn.linear_model", solver=solver, n_jobs=jobs),
                1e-4,
                f"n_jobs={jobs}" + ", one BLAS thread" * bool(blas_threads),
                blas_threads=blas_threads,
            )
            for solver in ("lbfgs", "newton-cholesky")
            for jobs, blas_threads in ((-1, 1), (1, None))
        ),
        Entrant(
            "glmnet", glmnet.LIBRARY, partial(glmnet.prepare_cross_validation, GRID, FOLDS), 1e-8
        ),
    ]


def contests(settings: Settings) -> list[Contest]:
    def medium(rng: np.random.Generator, size: float) -> Problem:
        return workloads.correlated(rng, max(int(20_000 * size), 1000), 100)

    source = settings.generated(medium)
    return [
        Contest("l1-path", *source, _path_entrants, _path_judge, 4),
        Contest("cross-validation", *source, _cross_validators, judges.cross_validated, 4),
    ]
