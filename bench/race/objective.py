"""The logistic objective in float64, and its optimum, with no code from any entrant.

    f(w, b) = sum_i weight_i * -log P(y_i | x_i) + |w|^2 / (2 C)

A model is an array with a row for each output, and the intercept in the last column. With the
intercepts at their best, f is (1/C)-strongly convex in w. So f - f* <= C |df/dw|^2 / 2, which
proves how close a point is to the optimum, whoever found it.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit, logsumexp, softmax

from race.problem import Array, Problem

# A hundredth of the race's gap.
PROOF_SOUGHT = 1e-8


@dataclass(frozen=True)
class Optimum:
    value: float
    proof: float  # The true optimum is at most this far below `value`, relative to it.

    def gap(self, value: float) -> float:
        return (value - self.value) / self.value if np.isfinite(value) else np.inf


class Objective:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.x = problem.x.astype(np.float64, copy=False)
        self.labels = problem.y.astype(np.intp)
        self.weights = np.ones(len(problem.y)) if problem.weights is None else problem.weights

    def scores(self, model: Array) -> Array:
        return np.asarray(self.x @ model[:, :-1].T + model[:, -1])

    def loss(self, model: Array) -> float:
        scores = self.scores(model)
        if len(model) == 1:
            wrong = scores[:, 0] * (1 - 2 * self.problem.y)
            losses = np.maximum(wrong, 0) + np.log1p(np.exp(-np.abs(wrong)))
        else:
            losses = logsumexp(scores, axis=1) - scores[np.arange(len(scores)), self.labels]
        return float(self.weights @ losses)

    def value(self, model: Array) -> float:
        model = np.asarray(model, np.float64).reshape(self.problem.outputs, -1)
        return self.loss(model) + float(np.sum(model[:, :-1] ** 2)) / (2 * self.problem.c)

    def _chances(self, scores: Array) -> Array:
        return np.asarray(expit(scores) if scores.shape[1] == 1 else softmax(scores, axis=1))

    def _residuals(self, chances: Array) -> Array:
        scored = np.arange(self.problem.classes)[-chances.shape[1] :]
        return np.asarray(chances - (self.labels[:, None] == scored))

    def _pull_back(self, by_row: Array, model: Array) -> Array:
        weighted = by_row * self.weights[:, None]
        slopes = (self.x.T @ weighted).T + model[:, :-1] / self.problem.c
        return np.column_stack([slopes, weighted.sum(axis=0) * self.problem.intercept])

    def gradient(self, model: Array) -> Array:
        return self._pull_back(self._residuals(self._chances(self.scores(model))), model)

    def proof(self, model: Array) -> float:
        """Bounds the relative gap. A slope g in an intercept b* - b away adds g |b* - b|."""
        gradient = self.gradient(model)
        reach = 1 + np.abs(model[:, -1])  # Near the optimum, far more than b* - b.
        bound = self.problem.c * np.sum(gradient[:, :-1] ** 2) / 2 + np.abs(gradient[:, -1]) @ reach
        return float(bound) / self.value(model)

    def _preconditioner(self, curvature: Array) -> Callable[[Array], Array]:
        """Inverts the centred Hessian of an average class, or with many columns its diagonal."""
        total, columns = curvature.sum(), self.x.shape[1]
        centre = self.x.T @ curvature / total * self.problem.intercept
        if columns <= 1500:
            stride = 1 + len(curvature) // 100_000
            rows = self.x[::stride].toarray() if sp.issparse(self.x) else self.x[::stride]
            rows = (rows - centre) * np.sqrt(stride * curvature[::stride, None])
            inverse = np.linalg.inv(rows.T @ rows + np.eye(columns) / self.problem.c)
        else:
            squares = self.x.multiply(self.x) if sp.issparse(self.x) else self.x**2
            inverse = sp.diags(1 / (squares.T @ curvature - total * centre**2 + 1 / self.problem.c))

        def solve(flat: Array) -> Array:
            slopes = flat.reshape(-1, columns + 1)
            step = (slopes[:, :-1] - np.outer(slopes[:, -1], centre)) @ inverse
            return np.column_stack([step, slopes[:, -1] / total - step @ centre]).ravel()

        return solve

    def _newton_step(self, model: Array) -> Array:
        chances = self._chances(self.scores(model))

        def hessian_times(flat: Array) -> Array:
            direction = flat.reshape(model.shape)
            moved = chances * self.scores(direction)
            return self._pull_back(moved - chances * moved.sum(1, keepdims=True), direction).ravel()

        shape = (model.size, model.size)
        solve = self._preconditioner((chances * (1 - chances)).mean(axis=1) * self.weights)
        step, _ = cg(
            LinearOperator(shape, hessian_times, dtype=float),
            -self.gradient(model).ravel(),
            M=LinearOperator(shape, solve, dtype=float),
            rtol=1e-2,
            maxiter=150,
        )
        return np.asarray(step.reshape(model.shape))

    def optimum(self, start: Array | None = None, seconds: float = 60) -> Optimum:
        """Newton's method, until the proof is good enough. The start only saves time."""
        shape = (self.problem.outputs, self.x.shape[1] + 1)
        model = np.zeros(shape) if start is None else np.array(start, np.float64).reshape(shape)
        deadline = time.monotonic() + seconds
        value, proof = self.value(model), self.proof(model)
        for _ in range(100):
            if proof <= PROOF_SOUGHT or time.monotonic() > deadline:
                break
            step = self._newton_step(model)
            for length in 0.5 ** np.arange(30):
                # The last steps shrink the gradient, but move the value by less than its rounding.
                if (tried := self.value(model + length * step)) <= value * (1 + 1e-13):
                    model, value = model + length * step, tried
                    break
            proof = self.proof(model)
        return Optimum(value, proof)
