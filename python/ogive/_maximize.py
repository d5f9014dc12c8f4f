"""The engine's solvers, for an objective of your own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ogive import _core
from ogive._options import USUAL_THREADS, watcher
from ogive._results import FitSummary, Iteration, warn_unless_converged
from ogive._types import Array, Data


@dataclass(frozen=True)
class Maximum:
    """The result of `maximize`. The summary's objective is the negative of `value`."""

    point: Array
    value: float
    summary: FitSummary


def maximize(
    objective: Callable[[Array], tuple[float, Data]] | None,
    start: Data,
    *,
    shard: Callable[[int, int, Array], tuple[float, Data]] | None = None,
    rows: int = 0,
    method: str = "auto",
    verbose: int = 0,
    on_iteration: Callable[[Iteration], Any] | None = None,
    **options: Data,
) -> Maximum:
    """Climbs from `start` to a local maximum, and warns if it does not get there.

    Parameters
    ----------
    objective
        Returns the value and the gradient at a point. Outside its domain it may return NaN.
    shard, rows
        For a sum over rows, `shard(first, end, point)` returns the value and the gradient of rows
        `first` to `end - 1`, from several threads. `objective` is then None, or a further term.
    method
        The solver.
    on_iteration
        Gets each `Iteration`, and stops the climb by returning False.
    **options
        Those of "solver" in `describe_options`, such as `tol`.
    """
    if (shard is None) != (rows == 0) or (shard is None and objective is None):
        raise ValueError("give an objective, or shard and rows, or all three")
    point, value, fields = _core.maximize(
        _with_arrays(objective),
        _with_arrays(shard),
        rows,
        np.ravel(np.asarray(start, float)),
        {"solver": method, "threads": USUAL_THREADS, **options},
        watcher(verbose, on_iteration),
    )
    summary = FitSummary.of(fields)
    warn_unless_converged(summary)
    return Maximum(point, value, summary)


def _with_arrays(function: Callable[..., tuple[float, Data]] | None) -> Data:
    def call(*arguments: Data) -> tuple[float, Array]:
        assert function is not None
        value, gradient = function(*arguments)
        return float(value), np.ravel(np.asarray(gradient, float))

    return function and call
