"""One adapter for each peer. A new peer is one file, and one line in `logistic_peers`."""

from __future__ import annotations

from race.contest import Entrant
from race.peers import glmnet, glum, liblinear, scikit_learn, skglm, snapml, statsmodels
from race.peers.common import either_blas
from race.problem import Problem


def logistic_peers(problem: Problem) -> list[Entrant]:
    """Likeliest first. The order changes how long the race takes, and not who wins."""
    second_order = [
        *either_blas(scikit_learn.entrants(problem, "newton-cholesky")),
        *either_blas(glum.entrants(problem)),
    ]
    first_order = [
        *liblinear.entrants(problem),
        *either_blas(scikit_learn.entrants(problem, "newton-cg")),
        *either_blas(scikit_learn.entrants(problem, "lbfgs")),
        *either_blas(scikit_learn.onedal_entrants(problem, "lbfgs")),
        *either_blas(scikit_learn.onedal_entrants(problem, "newton-cg")),
    ]
    few_weights = problem.outputs * problem.x.shape[1] < 500
    return [
        *(second_order + first_order if few_weights else first_order + second_order),
        *glmnet.entrants(problem),
        *snapml.entrants(problem, "dual"),
        *snapml.entrants(problem, "primal"),
        *skglm.entrants(problem),
        *scikit_learn.entrants(problem, "saga"),
        *either_blas(statsmodels.entrants(problem)),
    ]
