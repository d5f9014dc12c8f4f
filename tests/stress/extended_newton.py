"""A reference optimum: Newton's method with the objective and its gradient in long double.

The Hessian only steers, so it is float64. Columns are centred on their medians. With an L1 term,
a step moves only the weights that are off zero or want to leave it, and stops each of them at zero.
"""

from functools import partial

import numpy as np

LONG = np.longdouble


class Reference:
    def __init__(self, problem):
        x = problem.dense().astype(LONG)
        self.centre = np.median(x, axis=0)
        self.z = np.c_[x - self.centre, np.ones(len(x), LONG)]
        self.weights = (np.ones(len(x)) if problem.weights is None else problem.weights)[:, None]
        strengths = np.r_[np.full(x.shape[1], 1 / problem.c), 0][:, None]
        self.prior, self.l1 = (1 - problem.l1_ratio) * strengths, problem.l1_ratio * strengths
        self.classes = problem.classes
        self.targets = np.eye(self.classes)[problem.y] if self.classes else problem.y[:, None]

    def parameters(self, coefficients, intercepts):
        weights = np.atleast_2d(coefficients).astype(LONG).T
        return np.vstack([weights, intercepts + self.centre @ weights])

    def evaluate(self, parameters):
        """The objective, its least subgradient, and each row's probabilities."""
        scores = self.z @ parameters
        if self.classes == 0:
            shares, slopes = None, scores - self.targets
            losses = slopes**2 / 2
        else:
            if self.classes == 2:
                scores = np.c_[np.zeros(len(scores)), scores]
            scores = scores - scores.max(axis=1, keepdims=True)
            powers = np.exp(scores)
            totals = powers.sum(axis=1, keepdims=True)
            shares, losses = powers / totals, self.targets * (np.log(totals) - scores)
            slopes = (shares - self.targets)[:, -parameters.shape[1] :]
        value = (self.weights * losses).sum() + (self.prior * parameters**2).sum() / 2
        smooth = self.z.T @ (self.weights * slopes) + self.prior * parameters
        pull = np.where(parameters, self.l1 * np.sign(parameters), -smooth.clip(-self.l1, self.l1))
        return value + (self.l1 * abs(parameters)).sum(), smooth + pull, shares

    def moved(self, parameters, gradient, step):
        side = np.sign(np.where(parameters, parameters, -gradient))
        return np.where(self.l1 * side * (parameters + step) < 0, 0, parameters + step)

    def newton_step(self, gradient, shares, free):
        z, outputs = self.z.astype(float), gradient.shape[1]
        if shares is None:
            hessian = z.T @ (self.weights * z)
        else:
            p = shares.astype(float)
            own = range(self.classes - outputs, self.classes)

            def block(k, other):
                rest = np.delete(p, k, axis=1).sum(axis=1) if k == other else -p[:, other]
                return z.T @ (self.weights * (p[:, k] * rest)[:, None] * z)

            hessian = np.block([[block(k, other) for other in own] for k in own])
        hessian += np.diag(np.tile(self.prior[:, 0], outputs))
        scales = free.T.ravel() / np.sqrt(np.maximum(np.diag(hessian), 1e-200))
        values, vectors = np.linalg.eigh(hessian * scales[:, None] * scales)
        along = vectors.T @ (scales * gradient.T.ravel().astype(float))
        step = scales * (vectors @ np.where(values > 1e-14, along / np.maximum(values, 1e-14), 0))
        return -step.reshape(outputs, -1).T

    def lowest(self, parameters):
        """The least value that Newton's method finds from this start."""
        value, gradient, shares = self.evaluate(parameters)
        idle = 0
        for _ in range(200):
            free = (self.l1 == 0) | (parameters != 0) | (gradient != 0)
            step = self.newton_step(gradient, shares, free)
            moved = partial(self.moved, parameters, gradient)
            length, trial = 1.0, self.evaluate(moved(step))
            while not trial[0] <= value * (1 + 1e-17) and length > 1e-6:
                length /= 4
                trial = self.evaluate(moved(length * step))
            # An outlier's curvature keeps steps short, until a far longer one leaves it behind.
            falling = (trial[1] * step).sum() < 0.1 * (gradient * step).sum()
            while falling and 1 <= length < 1e12:
                further = self.evaluate(moved(4 * length * step))
                falling = further[0] <= trial[0]
                if falling:
                    length, trial = 4 * length, further
            idle = 0 if trial[0] < value * (1 - 1e-13) else idle + 1
            if idle == 2 or not trial[0] <= value * (1 + 1e-17):
                break
            parameters = moved(length * step)
            value, gradient, shares = trial
        return value
