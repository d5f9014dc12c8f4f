"""Fitting across MPI ranks, each of which holds a share of the rows."""

import pickle
from collections.abc import Callable
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

from ogive import _core
from ogive._table import column_names
from ogive._types import Data

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

#: Set for the length of a call to `on_ranks`.
current: ContextVar[_core.Ranks | None] = ContextVar("ranks", default=None)


def on_ranks(
    comm: Data,
    fit: Callable[Arguments, Value],
    /,
    *args: Arguments.args,
    **kwargs: Arguments.kwargs,
) -> Value:
    """Calls `fit(*args, **kwargs)` as one fit to the rows of all the ranks of `comm`.

    `comm` is an mpi4py communicator, and `fit` an estimator's `fit`, `fit_path` or
    `cross_validate`. Every rank makes the call, with the same parameters and its own rows, which
    may be none, and receives the same model. An error on one rank is raised on all.
    """
    is_ours = hasattr(getattr(fit, "__self__", None), "_all_options")
    if not is_ours or fit.__name__ not in ("fit", "fit_path", "cross_validate"):
        raise _core.OptionError(
            f"{getattr(fit, '__qualname__', fit)} cannot run across ranks; pass the fit, fit_path "
            "or cross_validate of one of Ogive's estimators"
        )
    own = comm.Dup()
    ranks = _core.Ranks(
        own.rank, own.size, lambda partner, data: own.sendrecv(data, partner, source=partner)
    )
    token = current.set(ranks)
    try:
        return ranks.together(lambda: fit(*args, **kwargs))
    finally:
        current.reset(token)
        own.Free()


def gather(own: Value) -> list[Value]:
    """Every rank's value; outside `on_ranks`, just this one."""
    ranks = current.get()
    return [own] if ranks is None else list(map(pickle.loads, ranks.gather(pickle.dumps(own))))


def refuse(what: str) -> None:
    """For what would see only this rank's rows."""
    if current.get() is not None:
        raise _core.OptionError(f"{what} cannot be used across ranks")


def require_same_columns(x: Data) -> None:
    """Columns are matched by position, so their names must agree."""
    names = gather(column_names(x))
    for rank, own in enumerate(names):
        if own != names[0]:
            raise _core.InputError(f"rank {rank} has the columns {own}, but rank 0 has {names[0]}")


def row_checks() -> dict[str, int]:
    """For scikit-learn's checks of input: a rank's share may be empty."""
    return {} if current.get() is None else {"ensure_min_samples": 0}
