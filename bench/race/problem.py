"""A data set with a prior, and the layouts in which a peer may prefer it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

Array = NDArray[Any]
Foreign = Any  # An object from a library that has no type annotations.
Matrix = Any  # A NumPy array or a SciPy sparse matrix.

# Between these shares of non-zero cells, either a dense or a sparse layout may be the faster.
SPARSE_BELOW, DENSE_ABOVE = 0.3, 0.05
# Past this many weights, one Hessian takes longer than the other methods' whole fits.
HESSIAN_LIMIT = 5000


@dataclass
class Problem:
    """Labels are 0, 1, 2, ... The objective is sum(weights * loss) + |w|^2 / (2 c)."""

    x: Matrix
    y: Array
    weights: Array | None = None
    c: float = 1.0
    intercept: bool = True

    @cached_property
    def classes(self) -> int:
        return int(self.y.max()) + 1

    @property
    def outputs(self) -> int:
        return 1 if self.classes == 2 else self.classes

    @property
    def total_weight(self) -> float:
        return float(len(self.y) if self.weights is None else self.weights.sum())

    @property
    def hessian_is_small(self) -> bool:
        return bool(self.outputs * self.x.shape[1] <= HESSIAN_LIMIT)

    @property
    def bytes(self) -> int:
        parts = (self.x.data, self.x.indices, self.x.indptr) if sp.issparse(self.x) else (self.x,)
        return sum(part.nbytes for part in parts)

    @cached_property
    def density(self) -> float:
        first = self.x[:10_000]
        filled = first.nnz if sp.issparse(first) else np.count_nonzero(first)
        return float(filled / (first.shape[0] * first.shape[1]))

    def describe(self) -> str:
        kind = "sparse" if sp.issparse(self.x) else self.x.dtype
        classes = f", {self.classes} classes" if self.classes > 2 else ""
        return f"{self.x.shape[0]:,} x {self.x.shape[1]:,} {kind}{classes}"

    def take(self, rows: Array | slice) -> Problem:
        weights = None if self.weights is None else self.weights[rows]
        return replace(self, x=self.x[rows], y=self.y[rows], weights=weights)

    def layouts(self, dense: str | None, sparse: str | None, single: bool = True) -> list[str]:
        """Those of a peer's dense and sparse layouts that could be its best, likeliest first.

        float32 data is also offered as float64, in case a peer cannot reach the gap without.
        """
        worthwhile = [dense] * (self.density > DENSE_ABOVE) + [sparse] * (
            self.density < SPARSE_BELOW
        )
        orders = [order for order in worthwhile if order]
        if not orders and sparse:
            orders = [sparse]
        types = ["float32"] * (single and self.x.dtype == np.float32) + ["float64"]
        return [f"{order} {dtype}" for order in orders for dtype in types]

    def laid_out(self, layout: str) -> Matrix:
        order, dtype = layout.split()
        if order in ("CSR", "CSC"):
            return (sp.csr_matrix if order == "CSR" else sp.csc_matrix)(self.x, dtype=dtype)
        dense = self.x.toarray() if sp.issparse(self.x) else self.x
        return np.asarray(dense, dtype, order="C" if order == "row-major" else "F")


def miniature(classes: int = 2, sparse: bool = False) -> Problem:
    """A fit of this loads a library's code and starts its threads."""
    rng = np.random.default_rng(0)
    x = rng.standard_normal((300, 4))
    return Problem(sp.csr_matrix(x) if sparse else x, np.arange(300.0) % classes)
