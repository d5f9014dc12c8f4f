"""The rows of the last fit, as far as they can be remembered at no cost."""

import copy
import weakref
from typing import Any

import numpy as np

from ogive._layout import Owner
from ogive._table import Table
from ogive._types import Data

# A copy of this many cells takes microseconds.
MOST_COPIED_CELLS = 1 << 15
# An input of up to this many cells is kept alive, so that `fit(frame[names], y).summary()` has it.
MOST_KEPT_CELLS = 1 << 22
PROBES = 64


class Watched:
    """Does not keep a very large input alive, and can mostly tell if it has changed."""

    def __init__(self, value: Data) -> None:
        self.reference = (lambda: value) if _cells(value) <= MOST_KEPT_CELLS else weakref.ref(value)
        self.probe = _probe(value)

    def get(self) -> Data:
        """Raises LookupError if it is gone or has changed."""
        value = self.reference()
        if value is None or _probe(value) != self.probe:
            raise LookupError
        return value


def remember(*inputs: Data) -> tuple[Any, ...] | None:
    """Copies of small inputs, and watches on large ones. None if one can be neither."""
    try:
        return tuple([None if value is None else _remembered(value) for value in inputs])
    except (TypeError, ValueError):
        return None


def recall(remembered: tuple[Any, ...] | None) -> list[Data] | None:
    """What `remember` was given, if all of it is still as it was."""
    if remembered is None:
        return None
    try:
        return [value.get() if isinstance(value, Watched) else value for value in remembered]
    except LookupError:
        return None


def _remembered(value: Data) -> Data:
    if type(value) is np.ndarray:
        base: object = value.base  # A copy of what `read` returned would have no names.
        copied = value.size <= MOST_COPIED_CELLS and type(base) is not Owner
        return value.copy("K") if copied else Watched(value)
    if np.isscalar(value):
        return value
    if _cells(value) > MOST_COPIED_CELLS:
        return Watched(value)
    if isinstance(value, list | tuple):
        return [copy.copy(row) if isinstance(row, list) else row for row in value]
    if isinstance(value, Table):
        return value
    return value.copy() if hasattr(value, "copy") else copy.copy(value)


def _cells(value: Data) -> int:
    if hasattr(type(value), "nnz"):
        return int(value.nnz + value.shape[0])
    if hasattr(value, "shape"):
        return int(np.prod(value.shape))
    return len(value) * (np.size(value[0]) if isinstance(value, list | tuple) and value else 1)


def _probe(value: Data) -> tuple[Any, ...]:
    """The shape and some cells, spread over the rows and the columns."""
    shape = getattr(value, "shape", None)
    if hasattr(type(value), "nnz"):
        value = value.data
    if isinstance(value, np.ndarray):
        return shape, value.flat[:: value.size // PROBES | 1].tobytes()
    if hasattr(type(value), "iloc"):
        return shape, repr(value.iloc[:: len(value) // 4 | 1].to_numpy().tolist())
    return (shape,)
