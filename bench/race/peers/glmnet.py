"""R's glmnet, through rpy2. The data is copied into R before the clock starts."""

from __future__ import annotations

import numpy as np
import scipy.sparse as sp

from race.contest import Entrant, Library, Runner
from race.peers.common import enter
from race.problem import Array, Foreign, Problem

# glmnet.control keeps a path from ending early.
SETUP = """
suppressMessages(library(glmnet))
options(warn = -1)
glmnet.control(fdev = 0, devmax = 1, mxitnr = 1000)
fit <- function(tolerance, method = glmnet, ...)
  method(x, y, family = if (nlevels(y) > 2) "multinomial" else "binomial", weights = weights,
         alpha = alpha, lambda = lambda, standardize = FALSE, thresh = tolerance, maxit = 1e8, ...)
models <- function(fitted, ...) {
  found <- coef(fitted, ...)
  as.vector(do.call(cbind, lapply(if (is.list(found)) found else list(found), as.matrix)))
}
invisible(models(glmnet(rsparsematrix(20, 3, 0.5), rep(0:1, 10), "binomial")))
"""


def _r(code: str, **arrays: Array) -> Foreign:
    from rpy2 import rinterface, robjects

    for name, array in arrays.items():
        flat = np.ascontiguousarray(array.ravel("F"), np.float64).data
        robjects.globalenv[name] = rinterface.FloatSexpVector.from_memoryview(flat)
    return robjects.r(code)


def _load() -> None:
    _r(SETUP)


LIBRARY = Library("glmnet", _load)


def _send(layout: str, problem: Problem, c_values: Array, l1_ratio: float) -> None:
    x = problem.laid_out(layout)
    shape = np.array(x.shape)
    if sp.issparse(x):
        code = "x <- sparseMatrix(i, p = p, x = x, dims = shape, index1 = FALSE)"
        _r(code, i=x.indices, p=x.indptr, x=x.data, shape=shape)
    else:
        _r("dim(x) <- shape", x=x, shape=shape)
    _r(
        f"y <- factor(y); alpha <- {l1_ratio}",
        y=problem.y,
        weights=np.ones(len(problem.y)) if problem.weights is None else problem.weights,
        **{"lambda": 1 / (c_values * problem.total_weight)},
    )


def _models(found: Foreign, problem: Problem) -> Array:
    return np.roll(np.array(found).reshape(-1, problem.x.shape[1] + 1), -1, axis=1)


def _prepare(layout: str, problem: Problem) -> Runner:
    _send(layout, problem, np.array([problem.c]), 0)
    return Runner(_r("fit"), lambda fitted: _models(_r("models")(fitted), problem))


def prepare_path(c_values: Array, problem: Problem) -> Runner:
    _send("column-major float64", problem, c_values, 1)
    return Runner(_r("fit"), lambda fitted: _models(_r("models")(fitted), problem))


def prepare_cross_validation(c_values: Array, folds: int, problem: Problem) -> Runner:
    _send("column-major float64", problem, c_values, 0)

    def answer(fitted: Foreign) -> Array:
        c = 1 / (fitted.rx2("lambda.min")[0] * problem.total_weight)
        return np.append(_models(_r("models")(fitted, s="lambda.min"), problem), c)

    code = f"function(tolerance) {{ set.seed(0); fit(tolerance, cv.glmnet, nfolds = {folds}) }}"
    return Runner(_r(code), answer)


def entrants(problem: Problem) -> list[Entrant]:
    layouts = problem.layouts("column-major", "CSC", single=False)
    return enter("glmnet", LIBRARY, _prepare, 1e-8, layouts)
