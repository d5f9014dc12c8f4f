"""Work for which Ogive, scikit-learn and oneDAL have estimators of the same name."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module

import joblib
import numpy as np

from race.contest import Runner
from race.peers.common import UNLIMITED, model_of
from race.problem import Array, Foreign, Problem


def _find(path: str) -> Foreign:
    module, _, name = path.rpartition(".")
    return getattr(import_module(module), name)


def attributes(names: tuple[str, ...], fitted: Foreign) -> Array:
    return np.concatenate([np.ravel(getattr(fitted, name)) for name in names])


def direction(fitted: Foreign) -> Array:
    """The weights at unit length, since libraries divide a scatter matrix by n or by n - 2."""
    return np.ravel(fitted.coef_ / np.linalg.norm(fitted.coef_))


def prepare_fit(
    path: str, options: dict[str, Foreign], answer: Callable[[Foreign], Array], problem: Problem
) -> Runner:
    estimator = _find(path)
    return Runner(lambda _: estimator(**options).fit(problem.x, problem.y), answer)


def prepare_prediction(path: str, method: str, rows: int | None, problem: Problem) -> Runner:
    """The answer is the error of each prediction, against NumPy with the same weights."""
    fitted = _find(path)().fit(problem.x[:2000], problem.y[:2000])
    predict, x = getattr(fitted, method), problem.x[:rows]

    def errors(predicted: Array) -> Array:
        scores = x @ fitted.coef_[0] + fitted.intercept_[0]
        if method == "predict":
            return np.asarray((predicted != (scores > 0)) & (np.abs(scores) > 1e-9), float)
        return np.asarray(predicted[:, 1] - 1 / (1 + np.exp(-scores)))

    return Runner(lambda _: predict(x), errors)


def prepare_cross_validation(
    path: str, options: dict[str, Foreign], c_values: Array, folds: int, problem: Problem
) -> Runner:
    """The answer is the final model, then its C. Folds run on threads, if the options say so."""
    estimator = _find(path)

    def fit(tolerance: float | None) -> Foreign:
        limits = {} if tolerance is None else {"tol": tolerance, "max_iter": UNLIMITED}
        model = estimator(Cs=c_values, cv=folds, scoring="neg_log_loss", **options, **limits)
        with joblib.parallel_config("threading"):
            return model.fit(problem.x, problem.y)

    return Runner(fit, lambda fitted: np.append(model_of(fitted), fitted.C_))
