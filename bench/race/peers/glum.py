"""glum's IRLS, on a dense matrix or on tabmat's split into dense and sparse columns."""

from __future__ import annotations

from functools import partial
from importlib import import_module

from race.contest import Entrant, Library, Runner
from race.peers.common import binary_only, enter, model_of, needs_hessian
from race.problem import Foreign, Problem

LIBRARY = Library("glum", partial(import_module, "glum"))


def _prepare(layout: str, problem: Problem) -> Runner:
    import glum
    import tabmat

    x = problem.laid_out(layout)
    y = problem.y.astype(x.dtype)
    if layout.startswith("CSC"):
        x = tabmat.from_csc(x)

    def fit(tolerance: float) -> Foreign:
        alpha = 1 / (problem.c * problem.total_weight)
        model = glum.GeneralizedLinearRegressor(
            family="binomial", alpha=alpha, l1_ratio=0, gradient_tol=tolerance, max_iter=1000
        )
        return model.fit(x, y, sample_weight=problem.weights)

    return Runner(fit, model_of)


def entrants(problem: Problem) -> list[Entrant]:
    unsuited = binary_only(problem) or needs_hessian(problem)
    return enter("glum", LIBRARY, _prepare, 1e-4, problem.layouts("column-major", "CSC"), unsuited)
