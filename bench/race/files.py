"""Reads a LIBSVM file or a table into a problem, with no help from Ogive."""

from __future__ import annotations

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file

from race.problem import Array, Foreign, Problem


def _codes(labels: Foreign) -> Array:
    return np.asarray(np.unique(labels, return_inverse=True)[1], np.float64)


def read_libsvm(path: Path) -> Problem:
    x, y = load_svmlight_file(path)
    x.indices, x.indptr = x.indices.astype(np.int32), x.indptr.astype(np.int32)
    return Problem(x, _codes(y))


def read_table(path: Path, label: str, separator: str | None = None) -> Problem:
    """A label given as a position, from 1, means that there is no header.

    Text columns become indicators, and a missing number takes its column's mean.
    """
    header = None if label.isdigit() else 0
    table = pd.read_csv(path, sep=separator, header=header, engine="c" if separator else "python")
    name = int(label) - 1 if label.isdigit() else label
    if name not in table:
        raise ValueError(f"{path}: no column {label}; it has {', '.join(map(str, table.columns))}")
    table = table.dropna(subset=[name]).dropna(axis=1, how="all")
    features = pd.get_dummies(table.drop(columns=name), dtype=float).astype(float)
    return Problem(np.array(features.fillna(features.mean()), order="C"), _codes(table[name]))


def public(name: str) -> Path:
    if "OGIVE_TEST_DATA" not in os.environ:
        raise FileNotFoundError(f"set OGIVE_TEST_DATA to the folder that holds {name}")
    return Path(os.environ["OGIVE_TEST_DATA"], name)
