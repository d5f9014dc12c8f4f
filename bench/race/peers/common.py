"""What the adapters share."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from race.contest import Entrant, Library, Runner
from race.problem import Array, Foreign, Problem

# No iteration limit may end a peer's run.
UNLIMITED = 1_000_000


def model_of(fitted: Foreign) -> Array:
    """The weights of a scikit-learn style estimator, with the intercepts in the last column."""
    weights = np.atleast_2d(fitted.coef_)
    return np.column_stack([weights, np.broadcast_to(np.ravel(fitted.intercept_), len(weights))])


def enter(
    name: str,
    library: Library,
    prepare: Callable[[str, Problem], Runner],
    tolerance: float | None,
    layouts: list[str],
    unsuited: str = "",
) -> list[Entrant]:
    """One entrant for each layout, or one that says why the peer does not suit."""
    if unsuited or not layouts:
        reason = f"does not suit ({unsuited or 'dense input only'})"
        return [Entrant(name, library, partial(prepare, ""), unsuited=reason)]
    return [Entrant(name, library, partial(prepare, each), tolerance, each) for each in layouts]


def either_blas(entrants: list[Entrant]) -> list[Entrant]:
    """Enters each again with one BLAS thread, which is often several times faster.

    NumPy and SciPy each bring a pool of BLAS threads, and these compete with OpenMP's for cores.
    """
    single = [
        replace(entrant, variant=f"{entrant.variant}, one BLAS thread", blas_threads=1)
        for entrant in entrants
        if not entrant.unsuited
    ]
    return single + entrants


def binary_only(problem: Problem) -> str:
    return "no softmax" if problem.classes > 2 else ""


def unweighted_only(problem: Problem) -> str:
    return "" if problem.weights is None else "no row weights"


def needs_hessian(problem: Problem) -> str:
    return "" if problem.hessian_is_small else "too many weights for a Hessian"
