"""The data that the race runs on: generated from a seed, or Fashion-MNIST.

`size` multiplies the number of rows.
"""

from __future__ import annotations

import gzip
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from race.problem import Array, Matrix, Problem

FASHION = Path("/usr/share/datasets/fashion-mnist")


def _draw_labels(
    rng: np.random.Generator, x: Matrix, weights: Array, spread: float = 2, mean: float = 0
) -> Problem:
    """Labels from a logistic model whose scores have the given spread and mean."""
    scores = np.asarray(x @ weights.astype(x.dtype), dtype=np.float64)
    scores = (scores - scores.mean()) * spread / scores.std() + mean
    return Problem(x, (rng.logistic(size=len(scores)) < scores).astype(np.float64))


def _zipf(rng: np.random.Generator, levels: int, size: int, power: float = 1) -> Array:
    chances = np.cumsum(np.arange(1, levels + 1) ** -float(power))
    return np.asarray(np.searchsorted(chances, rng.random(size) * chances[-1]), np.int32)


def _correlated(rng: np.random.Generator, rows: int, columns: int) -> Array:
    distance = np.abs(np.subtract.outer(np.arange(columns), np.arange(columns)))
    root = np.linalg.cholesky(0.7**distance).T
    return rng.standard_normal((rows, columns)) @ root


def tall(rng: np.random.Generator, size: float) -> Problem:
    x = _correlated(rng, int(4e6 * size), 28)
    x[:, ::3] = np.exp(x[:, ::3])
    return _draw_labels(rng, x, rng.standard_normal(28))


def raw(rng: np.random.Generator, size: float) -> Problem:
    rows = int(6e5 * size)
    scales = np.geomspace(1, 2000, 10)
    x = np.zeros((rows, 54))
    x[:, :10] = (_correlated(rng, rows, 10) + rng.uniform(0, 20, 10)) * scales
    x[np.arange(rows), 10 + _zipf(rng, 4, rows)] = 1
    x[np.arange(rows), 14 + _zipf(rng, 40, rows, 3)] = 1
    return _draw_labels(rng, x, rng.standard_normal(54) / np.r_[scales, np.ones(44)])


def wide(rng: np.random.Generator, size: float) -> Problem:
    rotation = np.linalg.qr(rng.standard_normal((1000, 1000)))[0]
    mixing = (rotation / np.sqrt(np.arange(1, 1001))[:, None]).astype(np.float32)
    x = rng.standard_normal((int(1e5 * size), 1000), dtype=np.float32) @ mixing
    return _draw_labels(rng, x / x.std(), rng.standard_normal(1000))


def text(rng: np.random.Generator, size: float) -> Problem:
    rows, words, length = int(5e5 * size), 50_000, 80
    columns = rng.permutation(words).astype(np.int32)[_zipf(rng, words, rows * length)]
    starts = np.arange(rows + 1, dtype=np.int32) * length
    x = sp.csr_matrix((np.ones(rows * length), columns, starts), shape=(rows, words))
    x.sum_duplicates()
    x.data *= (1 + np.log((1 + rows) / (1 + np.bincount(x.indices, minlength=words))))[x.indices]
    x.data /= np.repeat(np.sqrt(np.add.reduceat(x.data**2, x.indptr[:-1])), np.diff(x.indptr))
    return _draw_labels(rng, x, rng.standard_normal(words))


def clicks(rng: np.random.Generator, size: float) -> Problem:
    rows = int(2e6 * size)
    levels = np.geomspace(3, 2e5, 20).astype(np.int32)
    firsts = np.cumsum(levels, dtype=np.int32) - levels
    fields = [first + _zipf(rng, count, rows) for first, count in zip(firsts, levels, strict=True)]
    starts = np.arange(rows + 1, dtype=np.int32) * 20
    entries = (np.ones(rows * 20), np.stack(fields, axis=1).ravel(), starts)
    x = sp.csr_matrix(entries, shape=(rows, levels.sum()))
    return _draw_labels(rng, x, rng.standard_normal(x.shape[1]), spread=1.5, mean=-4)


def small(rng: np.random.Generator, _size: float) -> Problem:
    return _draw_labels(rng, rng.standard_normal((1000, 20)), rng.standard_normal(20))


def fashion(_rng: np.random.Generator, size: float) -> Problem:
    def read(name: str, header: int) -> Array:
        return np.frombuffer(gzip.decompress((FASHION / name).read_bytes()), np.uint8, -1, header)

    rows = int(60_000 * size)
    pixels = read("train-images-idx3-ubyte.gz", 16).reshape(-1, 784)[:rows]
    return Problem(pixels / 255, read("train-labels-idx1-ubyte.gz", 8)[:rows].astype(np.float64))


def correlated(
    rng: np.random.Generator, rows: int, columns: int, classes: int = 2, mean: float = 0
) -> Problem:
    """Any shape. `mean` shifts the scores of two classes, so that one of them is rare."""
    x = _correlated(rng, rows, columns)
    if classes == 2:
        return _draw_labels(rng, x, rng.standard_normal(columns), mean=mean)
    scores = x @ rng.standard_normal((columns, classes)) * 2 / np.sqrt(columns)
    labels = np.argmax(scores + rng.gumbel(size=scores.shape), axis=1)
    labels[:classes] = np.arange(classes)  # No class may be empty.
    return Problem(x, labels.astype(np.float64))
