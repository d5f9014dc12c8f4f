"""What classifiers share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d

from ogive import _core
from ogive._inputs import sorted_labels
from ogive._types import Array, Data

#: The engine writes labels of these types itself.
WORDS = frozenset(map(np.dtype, ("i8", "f8")))
MOST_LOOKED_UP = 1 << 16


class Classifier(ClassifierMixin):  # type: ignore[misc]
    """Turns labels into positions in `classes_`, and back."""

    classes_: Array
    #: Takes X, offsets, the kind of output, and for labels the classes or None for positions.
    _write: Callable[..., Array]

    def predict(self, X: Data) -> Array:
        """Each row's most likely class. A tie goes to the first."""
        return self._predict(X, None)

    def _predict(self, X: Data, offset: Data) -> Array:
        classes = self.__dict__.get("classes_")
        if type(classes) is np.ndarray and classes.dtype in WORDS and classes.flags.aligned:
            return self._write(X, offset, _core.LABELS, classes)
        positions = self._write(X, offset, _core.LABELS, None)
        return np.asarray(self.classes_).take(positions)

    def _truth(self, y: Data) -> Array:
        return positions_in(self.classes_, y)


def positions_in(classes: Array, y: Data) -> Array:
    """The position of each label among the classes, which need not be sorted."""
    labels = column_or_1d(y, warn=True)
    if labels.dtype.kind in "biu" and classes.dtype.kind in "biu" and len(labels):
        # Small whole numbers are looked up, which is much faster than sorting them.
        ends = (labels.min(), labels.max(), classes.min(), classes.max())
        if min(ends) >= 0 and max(ends) < MOST_LOOKED_UP:
            table = np.full(int(max(ends)) + 1, -1, np.int32)
            table[classes.astype(np.intp)] = np.arange(len(classes))
            found: Array = table[labels.astype(np.intp, copy=False)]
            if found.min() >= 0:
                return found
    codes, distinct, _ = sorted_labels(labels)
    assert distinct is not None
    position: dict[Any, int] = {label: at for at, label in enumerate(classes.tolist())}
    if unknown := [label for label in distinct.tolist() if label not in position]:
        raise ValueError(
            f"The target label(s) {unknown} in y do not exist in the initial classes {classes}"
        )
    return np.array([position[label] for label in distinct.tolist()], np.int32)[codes]
