"""Each judge measures an answer's error with NumPy and SciPy alone."""

from __future__ import annotations

import contextlib
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

import joblib
import numpy as np
from scipy.optimize import minimize

from race.contest import Judge, Stage
from race.objective import Objective, Optimum
from race.peers.common import model_of
from race.problem import Array, Problem

Value = TypeVar("Value")


def _cached(stage: Stage, name: str, compute: Callable[[], Value]) -> Value:
    path = stage.path.with_suffix(f".{name}")
    if not path.exists():
        joblib.dump(compute(), path)
    value: Value = joblib.load(path)
    return value


def _head_start(problem: Problem) -> Array | None:
    """Ogive's tightest fit, if there is one. Nothing rests on its being right."""
    with contextlib.suppress(Exception):
        from ogive import LogisticRegression

        model = LogisticRegression(C=problem.c, fit_intercept=problem.intercept, tol=1e-13)
        return model_of(model.fit(problem.x, problem.y, problem.weights))
    return None


def logistic(stage: Stage) -> Judge:
    objective = Objective(stage.problem)
    lowest = _cached(stage, "optimum", lambda: objective.optimum(_head_start(stage.problem)))

    def gap(model: Array) -> float:
        nonlocal lowest
        if (value := objective.value(model)) < lowest.value:
            lowest = Optimum(value, lowest.proof)
        return lowest.gap(value)

    return Judge(gap, lowest.proof)


def cross_validated(stage: Stage) -> Judge:
    """The final model's gap, at the C that its entrant chose."""

    def gap(answer: Array) -> float:
        objective = Objective(replace(stage.problem, c=answer[-1]))
        return objective.optimum(answer[:-1]).gap(objective.value(answer[:-1]))

    return Judge(gap)


def l1_path(c_values: Array, stage: Stage) -> Judge:
    """The worst gap along the path. The optima come from L-BFGS-B on w = u - v with u, v >= 0."""
    objective = Objective(replace(stage.problem, c=np.inf))
    columns = stage.problem.x.shape[1]

    def value(model: Array, c: float) -> float:
        return objective.value(model) + float(np.abs(model[:-1]).sum()) / c

    def split_value(split: Array, c: float) -> tuple[float, Array]:
        model = np.append(split[:columns] - split[columns:-1], split[-1])
        slopes = objective.gradient(model[None])[0]
        gradient = np.r_[1 / c + slopes[:-1], 1 / c - slopes[:-1], slopes[-1]]
        return objective.value(model) + split[:-1].sum() / c, gradient

    def solve() -> list[float]:
        split, optima = np.zeros(2 * columns + 1), []
        bounds = [(0, None)] * (2 * columns) + [(None, None)]
        for c in c_values:
            options = {"ftol": 1e-14, "gtol": 0}
            found = minimize(
                split_value, split, c, "L-BFGS-B", True, bounds=bounds, options=options
            )
            split = found.x
            optima.append(found.fun)
        return optima

    optima = _cached(stage, "path", solve)

    def gap(models: Array) -> float:
        fits = zip(models, c_values, optima, strict=True)
        return float(np.max([value(model, c) / optimum - 1 for model, c, optimum in fits]))

    return Judge(gap)


def least_squares(alpha: float, stage: Stage) -> Judge:
    x, y = stage.problem.x, stage.problem.y

    def value(model: Array) -> float:
        errors = x @ model[:-1] + model[-1] - y
        return float(errors @ errors + alpha * model[:-1] @ model[:-1])

    def solve() -> float:
        centred = x - x.mean(axis=0)
        weights = np.linalg.solve(centred.T @ centred + alpha * np.eye(x.shape[1]), centred.T @ y)
        return value(np.append(weights, y.mean() - x.mean(axis=0) @ weights))

    optimum = _cached(stage, f"squares-{alpha:g}", solve)
    return Judge(lambda model: value(model.ravel()) / optimum - 1)


def statistics(compute: Callable[[Problem], Array], stage: Stage) -> Judge:
    """The largest difference from the expected figures, relative to the largest of them."""
    expected = _cached(stage, compute.__name__, lambda: compute(stage.problem)).ravel()
    return Judge(lambda found: float(np.abs(found - expected).max() / np.abs(expected).max()))


def largest_error(_stage: Stage) -> Judge:
    return Judge(lambda errors: float(np.abs(errors).max()))
