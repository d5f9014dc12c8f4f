"""Ogive, with default settings, on the data as the workload has it."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from importlib.util import find_spec

import numpy as np

from race.contest import OGIVE, Entrant, Library, Runner
from race.peers.common import model_of
from race.problem import Array, Foreign, Problem


def _load() -> None:
    """Each child imports Ogive itself, because a process that was forked after that is serial."""
    import_module("sklearn.linear_model")
    if find_spec("ogive") is None:
        raise ModuleNotFoundError("No module named 'ogive'")


LIBRARY = Library("ogive", _load)


def prepare(problem: Problem, **options: Foreign) -> Runner:
    estimator = import_module("ogive").LogisticRegression

    def fit(tolerance: float | None) -> Foreign:
        chosen = options if tolerance is None else {**options, "tol": tolerance}
        return estimator(C=problem.c, **chosen).fit(problem.x, problem.y, problem.weights)

    return Runner(fit, model_of)


def prepare_path(c_values: Array, problem: Problem) -> Runner:
    estimator = import_module("ogive").LogisticRegression
    return Runner(
        lambda _: estimator(l1_ratio=1).fit_path(problem.x, problem.y, c_values=c_values),
        lambda fits: np.concatenate([model_of(fit) for fit in fits]),
    )


def entrant(threads: int | None = None, **options: Foreign) -> Entrant:
    return Entrant(OGIVE, LIBRARY, partial(prepare, **options), threads=threads)
