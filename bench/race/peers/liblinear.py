"""Multi-core LIBLINEAR's preconditioned Newton method. `-B 1 -R` leaves the intercept free."""

from __future__ import annotations

import ctypes
from functools import partial
from importlib import import_module

import numpy as np
import scipy.sparse as sp

from race.contest import Entrant, Library, Runner, cores
from race.peers.common import binary_only, enter, unweighted_only
from race.problem import Array, Foreign, Problem

LIBRARY = Library("liblinear-multicore", partial(import_module, "liblinear.liblinearutil"))
# With fewer bytes than this, one thread may beat all of them.
SMALL = 1e6


def _convert(problem: Problem) -> Foreign:
    """Fills LIBLINEAR's structure with NumPy, since its own conversion takes far longer."""
    from liblinear import liblinear

    rows, columns = problem.x.shape
    x = sp.hstack([problem.laid_out("CSR float64"), sp.csr_matrix(np.ones((rows, 2)))], "csr")
    nodes = np.empty(x.nnz, np.dtype(liblinear.feature_node))
    nodes["index"], nodes["value"] = x.indices + 1, x.data
    nodes["index"][x.indptr[1:] - 1] = -1  # Each row ends with the intercept and this mark.
    starts = nodes.ctypes.data + x.indptr[:-1].astype(np.uintp) * nodes.itemsize
    converted = liblinear.problem([0], [{1: 1}])
    converted.l, converted.n, converted.bias = rows, columns + 1, 1
    converted.y = problem.y.ctypes.data_as(ctypes.POINTER(ctypes.c_double))
    converted.x = starts.ctypes.data_as(ctypes.POINTER(ctypes.POINTER(liblinear.feature_node)))
    converted.keep_alive = nodes, starts, problem.y
    return converted


def _prepare(variant: str, problem: Problem) -> Runner:
    from liblinear.liblinearutil import parameter, train

    converted, threads = _convert(problem), 1 if variant == "one thread" else cores()
    options = parameter(f"-s 0 -c {problem.c} -B 1 -R -m {threads} -q")

    def fit(tolerance: float) -> Foreign:
        options.eps = tolerance
        return train(converted, options)

    def answer(model: Foreign) -> Array:
        sign = 1 if model.get_labels()[0] == 1 else -1  # The weights score its first label.
        return np.asarray(sign * np.ctypeslib.as_array(model.w, (converted.n,)))

    return Runner(fit, answer)


def entrants(problem: Problem) -> list[Entrant]:
    unsuited = binary_only(problem) or unweighted_only(problem)
    variants = ["all threads"] + ["one thread"] * (problem.bytes < SMALL)
    return enter("LIBLINEAR", LIBRARY, _prepare, 3e-4, variants, unsuited)
