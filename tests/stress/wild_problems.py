"""Seeded regressions with wild scales, offsets, collinearity, outliers, imbalance and weights."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

LAYOUTS = [
    np.ascontiguousarray,
    np.asfortranarray,
    sp.csr_matrix,
    lambda x: x.astype(np.float32),
]


@dataclass
class Problem:
    x: object
    y: np.ndarray
    weights: np.ndarray | None
    classes: int  # 0 for least squares.
    c: float  # Infinite for no prior.
    l1_ratio: float

    def dense(self):
        return self.x.toarray() if sp.issparse(self.x) else self.x

    def __str__(self):
        layout = "sparse" if sp.issparse(self.x) else self.x.dtype
        return f"{self.x.shape} {layout}, {self.classes} classes, C = {self.c}"


def plain_features(rng):
    wide = rng.random() < 0.1
    rows = int(10 ** rng.uniform(1, 3.3 if wide else 4.3))
    x = rng.normal(size=(rows, rng.integers(1, 70 if wide else 12)))
    x += rng.choice([0, 3, 100]) * rng.normal(size=(rows, 1)) * (rng.random(x.shape[1]) < 0.7)
    x /= x.std(axis=0)
    if rng.random() < 0.3:
        x = np.exp(x * rng.uniform(0.3, 3))
    if rng.random() < 0.4:
        levels = rng.integers(2, 15)
        x = np.c_[x, np.eye(levels)[np.minimum(rng.zipf(2, rows), levels) - 1]]
    return x


def labels(rng, x, classes):
    standard = (x - x.mean(axis=0)) / (x.std(axis=0) + 1e-9)
    scores = standard @ rng.normal(size=(x.shape[1], max(classes, 1))) * rng.choice([0.2, 1, 3])
    if classes == 0:
        noisy = scores[:, 0] + rng.choice([1, 1e-3]) * rng.normal(size=len(x))
        return (noisy + rng.choice([0, 1e4])) * 10 ** rng.uniform(-3, 3)
    imbalance = rng.choice([0, 2, 7]) * np.arange(classes)
    y = np.argmax(scores + rng.gumbel(size=scores.shape) + imbalance, axis=1)
    y[rng.choice(len(y), classes, replace=False)] = np.arange(classes)
    return y


def spoil(rng, x):
    if rng.random() < 0.2:
        x[rng.integers(len(x)), 0] *= 10 ** rng.uniform(2, 7)
    if rng.random() < 0.2:
        x = np.c_[x, 2 * x[:, 0]]
    if rng.random() < 0.1:
        x = np.c_[x, x[:, -1] + 10 ** rng.uniform(-5, -2) * rng.normal(size=len(x))]
    if rng.random() < 0.1:
        x = np.c_[x, np.full(len(x), rng.choice([0, 1, 2024]))]
    if rng.random() < 0.5:
        x = x * 10 ** rng.uniform(-6, 6, x.shape[1])
    if rng.random() < 0.3:
        column = rng.integers(x.shape[1])
        x[:, column] += 10 ** rng.uniform(2, 6) * np.median(np.abs(x[:, column]))
    return x


def draw(seed, l1_ratio=0.0):
    rng = np.random.default_rng(seed)
    classes = int(rng.choice([0, 2, 2, 3, 5]))
    x = plain_features(rng)
    y = labels(rng, x, classes)
    x = spoil(rng, x)
    order = np.argsort(y, kind="stable") if rng.random() < 0.2 else slice(None)
    weights = rng.lognormal(0, rng.choice([1, 3]), len(y)) if rng.random() < 0.3 else None
    c = float(rng.choice([1, 1, 1, 100, 0.01, np.inf]))
    x = LAYOUTS[rng.integers(len(LAYOUTS))](x[order])
    return Problem(x, y[order], weights, classes, c, l1_ratio if c < np.inf else 0.0)
