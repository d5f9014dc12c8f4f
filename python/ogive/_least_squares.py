"""Ordinary least squares and ridge regression."""

import weakref
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import linear_model
from sklearn.utils.validation import check_is_fitted

from ogive import _core, _ranks
from ogive._inputs import Rows
from ogive._layout import Layout
from ogive._logistic import prior_options
from ogive._regressor import Regressor
from ogive._types import Array, Data, Options

# Up to this size, keeping a copy of the features costs a fit nothing that shows.
MOST_COPIED_BYTES = 1 << 20


class Spectrum:
    """The singular values of the centred features. They cost more than the fit, so they wait."""

    def __init__(self, rows: Rows, centred: bool) -> None:
        self.values: Array | None = None
        self.source: Any = None
        if type(rows.x) is np.ndarray and not _ranks.current.get():
            small = rows.x.nbytes <= MOST_COPIED_BYTES
            weights = None if rows.weights is None else rows.weights.copy()
            self.source = (rows.x.copy() if small else weakref.ref(rows.x), weights, centred)
            self.longest = max(rows.x.shape)

    def singular_values(self) -> Array:
        if self.values is None:
            x, weights, centred = self.source or (None, None, False)
            x = x() if isinstance(x, weakref.ref) else x
            if x is None:
                raise AttributeError("rank_ and singular_ need the dense array that was fitted")
            x = x - (np.average(x.astype(float), axis=0, weights=weights) if centred else 0.0)
            x = x if weights is None else x * np.sqrt(weights)[:, None]
            self.values, self.source = np.linalg.svd(x, compute_uv=False), None
        return self.values

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds none of the training rows."""
        if self.source and isinstance(self.source[0], np.ndarray):
            self.singular_values()
        return self.__dict__ | {"source": None}


class LinearRegression(Regressor):
    """Least squares, with the parameters and attributes of scikit-learn's.

    Where there are many solutions, it returns the shortest. `method` and `options` are as in
    `LogisticRegression`. The features are never changed, whatever `copy_X` says.
    """

    _parameter_constraints: ClassVar = linear_model.LinearRegression._parameter_constraints
    standardize = False

    def __init__(
        self,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        tol: float = 1e-6,
        n_jobs: int | None = None,
        positive: bool = False,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.fit_intercept = fit_intercept
        self.copy_X = copy_X
        self.tol = tol
        self.n_jobs = n_jobs
        self.positive = positive
        self.method = method
        self.options = options

    @property
    def singular_(self) -> Array:
        """Of the centred features. Found on first use, so a large array must still exist."""
        check_is_fitted(self)
        return self._spectrum.singular_values()

    @property
    def rank_(self) -> int:
        """The number of `singular_` values that rounding cannot explain."""
        values = self.singular_
        return int((values > values[0] * self._spectrum.longest * np.finfo(float).eps).sum())

    def _finish(self, model: _core.Model, context: Rows) -> None:
        self._spectrum = Spectrum(context, self.fit_intercept)
        self._set_weights(model, context, flat=context.y.ndim == 1)


class Ridge(Regressor):
    """Ridge regression, with the parameters and attributes of scikit-learn's.

    Minimises `sum(weight * error^2) + alpha |w|^2`. `alpha` may have an entry for each target.
    Every `solver` name gives the same optimum. `tol`, `max_iter`, `method`, `standardize` and
    `options` are as in `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = linear_model.Ridge._parameter_constraints

    def __init__(
        self,
        alpha: float | Array = 1.0,
        *,
        fit_intercept: bool = True,
        copy_X: bool = True,
        max_iter: int | None = None,
        tol: float = 1e-4,
        solver: str = "auto",
        positive: bool = False,
        random_state: int | np.random.RandomState | None = None,
        method: str = "auto",
        standardize: bool = False,
        options: Options | None = None,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.copy_X = copy_X
        self.max_iter = max_iter
        self.tol = tol
        self.solver = solver
        self.positive = positive
        self.random_state = random_state
        self.method = method
        self.standardize = standardize
        self.options = options

    def fit(self, X: Data, y: Data, sample_weight: Data = None, offset: Data = None) -> Self:
        """Fits the model. `offset` is added to the predictions."""
        if isinstance(self.alpha, float) or np.size(self.alpha) == 1:
            return self._fit(X, y, sample_weight, offset)
        options = self._all_options()
        rows, _ = self._prepare(X, y, sample_weight, offset, options)
        alphas, targets = np.ravel(self.alpha), np.atleast_2d(rows.y.T)
        if len(alphas) != len(targets):
            raise ValueError(
                "Number of targets and number of penalties do not correspond: "
                f"{len(targets)} != {len(alphas)}"
            )
        if rows.offsets is not None and rows.offsets.shape != rows.y.shape:
            raise ValueError(f"offset has the shape {rows.offsets.shape}, not {rows.y.shape}")
        models = []
        for at, alpha in enumerate(alphas):
            offsets = None if rows.offsets is None else rows.offsets[:, at]
            own = rows._replace(y=targets[at], offsets=offsets)
            prior = {"C": None} | _ridge_prior(alpha)
            models.append(self._run(_core.fit_regression, own, options | prior, None))
        weights, intercepts = zip(*(model.coefficients() for model in models), strict=True)
        worst = min(models, key=lambda model: model.converged)
        whole = _core.with_weights(worst, np.vstack(weights), np.hstack(intercepts), False)
        self._finish(whole.named([], Layout()), rows)
        self.n_iter_ = np.array([max(1, model.iterations) for model in models], np.int32)
        return self

    def _prior(self, rows: Rows | None) -> dict[str, Any]:
        return _ridge_prior(self.alpha if isinstance(self.alpha, float) else np.max(self.alpha))

    def _set_strength(self, c: float, rows: Rows) -> None:
        self.alpha = 1 / c

    def _finish(self, model: _core.Model, context: Rows) -> None:
        targets = int(np.prod(context.y.shape[1:]))
        self.n_iter_ = np.array([max(1, model.iterations)] * targets, np.int32)
        self.solver_ = model.solver
        self._set_weights(model, context, flat=targets == 1)


def _ridge_prior(alpha: float) -> dict[str, Any]:
    return prior_options(1 / float(alpha), 0) if alpha else {"prior": "none"}
