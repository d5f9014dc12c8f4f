"""From scikit-learn's parameters to the engine's options."""

import os
from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np

from ogive import _core
from ogive._results import Iteration, print_progress
from ogive._types import Data

#: Options that only the encoder can honour, so that even numbers must go through it.
COLUMN_OPTIONS = frozenset((*_core.option_tables()["columns"], "date_format"))
#: Options that name classes.
CLASS_OPTIONS = frozenset(("reference_class", "class_weight", "class_prior"))

# joblib limits its workers through this, so that they do not fight over the cores.
_LIMIT = os.environ.get("OMP_NUM_THREADS", "")
USUAL_THREADS = min(int(_LIMIT), _core.default_threads()) if _LIMIT.isdecimal() else 0


def describe_options() -> dict[str, dict[str, str]]:
    """The engine's options, by group, each with a line of help.

    An estimator's `options` takes those of "model", "solver" and "columns"; `maximize` those of
    "solver"; `read` those of "read" and "columns"; and `estimate` those of "estimate".
    """
    return _core.option_tables()


def threads_for(n_jobs: int | None) -> int:
    """As joblib counts: -1 is every core, and -2 all but one."""
    if n_jobs is None:
        return USUAL_THREADS
    if n_jobs == 0:
        raise ValueError("n_jobs == 0 has no meaning")
    return int(n_jobs) if n_jobs > 0 else max(1, _core.default_threads() + 1 + int(n_jobs))


def number_columns(options: dict[str, Any], names: Iterable[str]) -> None:
    """The engine sees a frame of numbers as an array, whose columns are named by position."""
    positions = {name: at for at, name in enumerate(names)}
    for option in options.keys() - CLASS_OPTIONS:
        if isinstance(given := options[option], dict):
            options[option] = {positions.get(name, name): value for name, value in given.items()}


def seed_for(random_state: Data) -> int:
    """A seed from a number or a `RandomState`."""
    if isinstance(random_state, Integral):
        return int(random_state)
    return int(random_state.randint(np.iinfo(np.int32).max))


def watcher(verbose: int, callback: Callable[[Iteration], Any] | None) -> Data:
    """What the engine calls after each iteration, if anything."""
    if not verbose and callback is None:
        return None

    def on_iteration(fields: tuple[Any, ...]) -> bool:
        step = Iteration(*fields)
        if verbose:
            print_progress(step)
        answer = None if callback is None else callback(step)
        return answer is None or bool(answer)

    return on_iteration
