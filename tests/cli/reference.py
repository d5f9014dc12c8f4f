"""An encoder and a logistic objective in NumPy, which share nothing with the engine."""

import gzip

import numpy as np
import pandas as pd
from scipy import optimize, sparse, special


def read_libsvm(path):
    """Returns the features, their names and the labels."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        lines = [line.split() for line in file if line.strip()]
    entries = np.array([pair.split(":") for line in lines for pair in line[1:]], dtype=float)
    starts = np.cumsum([0] + [len(line) - 1 for line in lines])
    x = sparse.csr_array((entries[:, 1], entries[:, 0].astype(int) - 1, starts))
    return x, [str(j + 1) for j in range(x.shape[1])], np.array([float(line[0]) for line in lines])


def read_table(path, separator=",", header=True):
    frame = pd.read_csv(
        path,
        sep=separator,
        header=0 if header else None,
        na_values=["", "NA", "?"],
        keep_default_na=False,
        skipinitialspace=True,
    )
    return frame if header else frame.rename(columns=lambda position: str(position + 1))


def encode(frame):
    """Returns the terms' values, with each one's centre and the scale that the prior is per."""
    terms, numeric = {}, []
    for name, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            terms[name] = column.fillna(column.mean())
            numeric.append(name)
            if column.isna().any():
                terms[f"{name} (missing)"] = column.isna()
        else:
            levels = column.fillna("(missing)")
            terms |= {f"{name}={level}": levels == level for level in sorted(set(levels))}
    x = pd.DataFrame(terms).astype(float)
    scale = x.std(ddof=0).where(x.columns.isin(numeric) & (x.nunique() > 1), 1.0)
    return x, x.mean().to_numpy(), scale.to_numpy()


class Objective:
    """The negative log-posterior with C = 1. A point has a row for the intercepts, then weights."""

    def __init__(self, x, labels):
        self.x = x
        classes, positions = np.unique(labels, return_inverse=True)
        self.outputs = 1 if len(classes) == 2 else len(classes)
        self.truth = np.eye(len(classes))[positions]
        self.cached = None, None

    def scores(self, point):
        scores = self.x @ point[1:] + point[0]
        return np.column_stack([np.zeros(len(scores)), scores]) if self.outputs == 1 else scores

    def pull_back(self, by_row, point):
        by_row = by_row[:, -self.outputs :]
        return np.vstack([by_row.sum(axis=0), self.x.T @ by_row + point[1:]]).ravel()

    def value_and_gradient(self, flat):
        point = flat.reshape(-1, self.outputs)
        logs = special.log_softmax(self.scores(point), axis=1)
        value = -(logs * self.truth).sum() + (point[1:] ** 2).sum() / 2
        return value, self.pull_back(np.exp(logs) - self.truth, point)

    def hessian_times(self, flat, vector):
        if not np.array_equal(flat, self.cached[0]):
            self.cached = flat, special.softmax(self.scores(flat.reshape(-1, self.outputs)), axis=1)
        p = self.cached[1]
        direction = vector.reshape(-1, self.outputs)
        change = p * self.scores(direction)
        return self.pull_back(change - p * change.sum(axis=1, keepdims=True), direction)

    def minimum(self, start):
        """The objective is convex, so the start only saves time. The prior gives it a curvature
        of at least 1, so the gap that is left is about half the squared gradient, or less."""
        small = np.sqrt(2e-9 * self.value_and_gradient(start)[0])
        found = optimize.minimize(
            self.value_and_gradient,
            start,
            jac=True,
            hessp=self.hessian_times,
            method="trust-ncg",
            options={"gtol": small},
        )
        assert np.linalg.norm(found.jac) <= small
        return found.fun
