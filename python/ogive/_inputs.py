"""Input in the forms that the engine borrows.

What is already such a form passes untouched, and the engine checks its values as it reads them.
scikit-learn converts all else, and words the errors.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from ogive import _core, _ranks
from ogive._layout import IndexedRows
from ogive._types import Array, Data

FLOATS = frozenset(map(np.dtype, ("f8", "f4")))
NUMBERS = FLOATS | frozenset(map(np.dtype, ("i8", "i4", "u1", "?")))
COMPRESSED = frozenset(
    (sparse.csr_array, sparse.csr_matrix, sparse.csc_array, sparse.csc_matrix, IndexedRows)
)
CONVERSION = {
    "accept_sparse": ["csr", "csc"],
    "dtype": [np.float64, np.float32],
    "ensure_all_finite": False,
}
# The engine holds labels as float64, which tells whole numbers apart up to here.
LARGEST_EXACT = 2**53
# So many rows show whether labels are a measurement, before a fit takes each for a class.
FIRST_ROWS = 16


class Rows(NamedTuple):
    """The arguments of a fit, as the native module takes them."""

    x: Any
    y: Array
    weights: Array | None = None
    offsets: Array | None = None
    encoder: _core.Encoder | None = None
    #: Of the classes. Only options that name a class need them.
    names: tuple[str, ...] = ()


def is_plain(x: Data) -> bool:
    """Whether the engine can borrow these features."""
    if type(x) is np.ndarray:
        return x.dtype in FLOATS and x.ndim == 2 and x.size > 0
    return type(x) in COMPRESSED and x.dtype in FLOATS and x.ndim == 2 and 0 not in x.shape


def with_float_counts(x: Data) -> Data:
    """Sparse counts as floats. SciPy's own conversion would copy and sort the indices too."""
    if type(x) in COMPRESSED and x.dtype.kind in "biu":
        return type(x)((x.data.astype(np.float64), x.indices, x.indptr), x.shape)
    return x


def numbers(values: Data, name: str) -> Array:
    """Targets, weights or offsets."""
    if type(values) is np.ndarray and values.dtype in NUMBERS and 0 < values.ndim <= 2:
        return values
    checked: Array = check_array(
        values,
        dtype=np.float64,
        ensure_2d=False,
        ensure_all_finite=False,
        input_name=name,
        **_ranks.row_checks(),
    )
    return checked


def row_weights(weights: Data, rows: int) -> Array | None:
    """`sample_weight`, which may be one number for all."""
    if weights is None:
        return None
    checked = np.full(rows, weights, float) if np.isscalar(weights) else numbers(weights, "weights")
    if checked.ndim != 1:
        raise ValueError(f"Sample weights must be 1D array or scalar, got {checked.ndim}D array.")
    if len(checked) != rows:
        raise ValueError(f"sample_weight.shape == {checked.shape}, expected {(rows,)}!")
    return checked


class Labels(NamedTuple):
    """Class labels as numbers."""

    codes: Array
    #: The class that each code stands for, or None where the codes are the labels themselves.
    classes: Array | None
    dtype: np.dtype[Any]

    def decode(self, codes: list[float]) -> Array:
        """The classes that the engine found."""
        if self.classes is not None:
            return self.classes[np.array(codes, np.intp)]
        if not all(map(float.is_integer, codes)):
            check_classification_targets(np.array(codes))
        if self.dtype.kind != "f" and max(-codes[0], codes[-1]) >= LARGEST_EXACT:
            raise ValueError("labels of 2**53 or more cannot be mixed with small ones; use strings")
        return np.array(codes, self.dtype)

    def present(self, weights: Array | None) -> Array:
        """The classes that have weight, at the cost of a pass over the labels."""
        return self.decode(_core.distinct_labels(self.codes, weights, _ranks.current.get()))


def class_labels(y: Data) -> Labels:
    """Numeric labels are left for the engine to sort, and others become their sorted positions."""
    labels = y if type(y) is np.ndarray and y.ndim == 1 else column_or_1d(y, warn=True)
    if _ranks.current.get():
        return _shared_labels(labels)
    kind = labels.dtype.kind
    if kind in "biuf":
        first = labels[:FIRST_ROWS].tolist()
        if kind == "f" and not all(map(float.is_integer, map(float, first))):
            check_classification_targets(check_array(labels, ensure_2d=False, input_name="y"))
        if kind == "f" or not first or -LARGEST_EXACT < min(first) <= max(first) < LARGEST_EXACT:
            codes = labels if labels.dtype in NUMBERS else labels.astype(np.float64)
            return Labels(codes, None, labels.dtype)
    return sorted_labels(labels)


def _shared_labels(labels: Array) -> Labels:
    """Positions among the labels of all the ranks."""
    own = sorted_labels(labels) if len(labels) else Labels(np.empty(0, np.intp), None, labels.dtype)
    seen = [classes for classes in _ranks.gather(own.classes) if classes is not None]
    if not seen:
        raise ValueError("there are no rows on any rank")
    if len({classes.dtype.kind in "biuf" for classes in seen}) > 1:
        raise ValueError("the labels are numbers on some ranks and text on others")
    classes = np.unique(np.concatenate(seen))
    check_classification_targets(np.repeat(classes, 2))
    codes = own.codes if own.classes is None else np.searchsorted(classes, own.classes)[own.codes]
    return Labels(codes, classes, classes.dtype)


def sorted_labels(labels: Array) -> Labels:
    """Labels of any type, as positions among their sorted values."""
    if labels.dtype.kind == "O":
        cells = labels.tolist()
        distinct = set(cells)
        if not all(isinstance(cell, str) for cell in distinct):
            check_classification_targets(check_array(labels, ensure_2d=False, dtype=None))
        classes = np.array(sorted(distinct), object)
        position = {label: at for at, label in enumerate(classes)}
        codes: Array = np.fromiter(map(position.__getitem__, cells), np.int32, len(cells))
    else:
        classes = np.unique(labels)
        check_classification_targets(classes[:2])
        codes = np.searchsorted(classes, labels)
    return Labels(codes, classes, labels.dtype)
