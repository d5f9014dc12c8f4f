"""How much of a fit is serial, and what that leaves for a machine with many cores."""

from __future__ import annotations

import ctypes
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from race.problem import Array, Problem

CORES = (16, 128)
HEADER = "one core | serial share | " + " | ".join(f"{cores} cores" for cores in CORES)


def _pointer(array: Array | None) -> ctypes.c_void_p:
    return ctypes.c_void_p(None if array is None else array.ctypes.data)


def measure(library: Path, problem: Problem) -> str:
    """One row under `HEADER`, from the best of two fits for each number of cores."""
    call = ctypes.CDLL(str(library.resolve())).measure_spans
    x, sparse = problem.x, sp.issparse(problem.x)
    values = np.ascontiguousarray(x.data if sparse else x)
    structure = [
        getattr(x, name).astype("i4") if sparse else None for name in ("indices", "indptr")
    ]

    def seconds(cores: int) -> Array:
        result = np.zeros(3)
        arrays = map(_pointer, (values, *structure, problem.y))
        single = ctypes.c_bool(values.dtype == np.float32)
        call(*map(ctypes.c_int64, x.shape), single, *arrays, cores, _pointer(result))
        return result

    best = [np.minimum(seconds(cores), seconds(cores)) for cores in (1, *CORES)]
    whole, serial, _ = best.pop(0)
    speedups = " | ".join(f"{whole / shared:.1f}x" for _, _, shared in best)
    return f"{whole * 1e3:.1f} ms | {serial / whole:.1%} | {speedups}"
