"""Which of a file's columns a matrix holds.

`read` returns plain NumPy and SciPy matrices, which have no names. Each carries its layout out of
sight, so that a model of it names its terms, and finds the same columns in another file. A slice or
a copy of an array is a plain one again.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from ogive import _core
from ogive._types import Array, Data


class Layout(NamedTuple):
    """The native module makes and takes these fields, in this order."""

    #: A table's columns but its labels, and those of them that are not features.
    columns: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    has_header: bool = True
    #: The names of the labels, and their positions among all the columns.
    targets: tuple[str, ...] = ()
    places: tuple[int, ...] = ()
    #: Of LIBSVM data: the number of features, the first index, any list of them, and hash bits.
    indices: tuple[int, int, list[int], int] | None = None

    @property
    def features(self) -> list[str]:
        """The names of the matrix's columns."""
        ignored = set(self.ignored)
        return [name for name in self.columns if name not in ignored]

    @property
    def names(self) -> list[str]:
        """The same, if a header gave them, so that they mean the same in another file."""
        return self.features if self.has_header else []

    def admits(self, x: Data) -> bool:
        """Whether the columns of a plain matrix are these, as far as is known."""
        other = layout_of(x)
        if other is None:
            return True
        if self.indices and other.indices and self.indices[1:] != other.indices[1:]:
            raise _core.InputError("these are other LIBSVM indices; pass model= to read")
        return not (self.names and other.names) or self.names == other.names


class Owner:
    """The `base` of an array that `read` returned."""

    def __init__(self, array: Array, layout: Layout) -> None:
        self.array, self.layout = array, layout
        self.__array_interface__ = array.__array_interface__


class IndexedRows(sparse.csr_matrix):  # type: ignore[misc]
    """LIBSVM data. Its copies and slices of rows keep the indices, which position does not show."""

    def __getitem__(self, key: Data) -> Data:
        part = super().__getitem__(key)
        columns = key[1:] if isinstance(key, tuple) else ()
        whole = all(one is ... or (type(one) is slice and one == slice(None)) for one in columns)
        return self._passed_to(part) if whole else part

    def copy(self) -> Data:
        return self._passed_to(super().copy())

    def _passed_to(self, other: Data) -> Data:
        other._ogive_layout = layout_of(self)
        return other


def marked(x: Data, layout: Layout) -> Data:
    """The same matrix, for which `layout_of` gives `layout`."""
    if isinstance(x, np.ndarray):
        return np.asarray(Owner(x, layout))
    x = IndexedRows(x)
    x._ogive_layout = layout
    return x


def layout_of(x: Data) -> Layout | None:
    """None unless `x` is what `read` returned, in its first shape."""
    if type(x) is np.ndarray:
        owner: object = x.base
        return owner.layout if type(owner) is Owner and owner.array.shape == x.shape else None
    layout: Layout | None = getattr(x, "__dict__", {}).get("_ogive_layout")
    return layout if layout and layout.indices and layout.indices[0] == x.shape[1] else None


def layout_of_fit(x: Data, y: Data) -> Layout | None:
    """With no header, a file has no place for other numbers of labels than its own."""
    layout = layout_of(x)
    if layout is None:
        return None if type(y) is np.ndarray else _layout_of_frame(x, y)
    labels = int(np.prod(np.shape(y)[1:]))
    return layout if layout.has_header or len(layout.targets) in (0, labels) else None


def _layout_of_frame(x: Data, y: Data) -> Layout | None:
    """What the labels of a data frame tell.

    pandas numbers the columns of a file with no header, so those of `x` and `y` show where the
    label stood.
    """
    names = getattr(y, "columns", None)
    names = [getattr(y, "name", None)] if names is None else list(names)
    if all(name and isinstance(name, str) for name in names):
        return Layout(targets=tuple(names))
    if not (hasattr(x, "iloc") and all(isinstance(name, int | np.integer) for name in names)):
        return None
    others = [at for at in range(x.shape[1] + len(names)) if at not in names]
    if others != list(x.columns):
        return None
    return Layout(tuple(map(str, others)), (), False, tuple(map(str, names)), tuple(names))
