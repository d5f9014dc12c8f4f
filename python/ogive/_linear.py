"""What logistic and linear regression share: weights in `coef_` and `intercept_`."""

import copy
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from ogive import _core
from ogive._inference import InferringEstimator
from ogive._inputs import FLOATS, Rows, numbers
from ogive._types import Array, Data

#: The engine needs a positive tolerance. With this one it stops where rounding does.
LEAST_TOLERANCE = 1e-300


@dataclass(frozen=True)
class CrossValidation:
    """The held-out results for each strength of the prior, and the fit with the best."""

    c_values: Array
    #: The mean negative log-likelihood, or the mean squared error.
    losses: Array
    standard_errors: Array
    #: Empty for linear regression.
    accuracies: Array
    converged: Array
    model: Any


class LinearEstimator(InferringEstimator):
    """Predictions come from `coef_` and `intercept_` as they are now, even if set by hand."""

    _logistic: ClassVar[bool] = False
    coef_: Any
    intercept_: Any
    fit_intercept: bool
    standardize: bool

    def fit_path(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        offset: Data = None,
        *,
        c_values: Data = None,
        c_count: int | None = None,
        c_span: float | None = None,
    ) -> list[Self]:
        """Fits a copy of this estimator at each strength of the prior, each from the last.

        Strengths are values of the engine's C. Without `c_values`, there are `c_count` of them,
        from where every weight is about zero up to `c_span` times that. Each copy has the `C` or
        `alpha` that it was fitted with.
        """
        tuning = {"path": True, "c_values": c_values, "c_count": c_count, "c_span": c_span}
        base, rows, context, models = self._tune(
            _core.fit_path, X, y, sample_weight, offset, tuning
        )
        return [base._copy_with(model, rows, context) for model in models]

    def cross_validate(
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        offset: Data = None,
        *,
        folds: Data = 5,
        c_values: Data = None,
        c_count: int | None = None,
        c_span: float | None = None,
    ) -> CrossValidation:
        """Chooses among the strengths of `fit_path` by held-out loss, with no copy of the rows.

        `folds` is their number, or each row's fold, from 0.
        """
        assignment = None if np.isscalar(folds) else numbers(folds, "folds")
        count = folds if assignment is None else int(assignment.max(initial=1)) + 1
        tuning = {"cv": count, "c_values": c_values, "c_count": c_count, "c_span": c_span}
        base, rows, context, (model, *scores, converged) = self._tune(
            lambda rows, options: _core.cross_validate(rows, options, assignment),
            *(X, y, sample_weight, offset, tuning),
        )
        c_values, losses, errors, accuracies = scores
        best = base._copy_with(model, rows, context)
        return CrossValidation(c_values, losses, errors, accuracies, converged > 0, best)

    def __sklearn_is_fitted__(self) -> bool:
        return "coef_" in self.__dict__

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def _finish(self, model: _core.Model, context: Data) -> None:
        """Sets the fitted attributes."""
        raise NotImplementedError

    def _set_strength(self, c: float, rows: Rows) -> None:
        """Sets the parameter that stands for the engine's C."""
        raise NotImplementedError

    def _shared_options(self) -> dict[str, Any]:
        """scikit-learn's defaults for stopping stand for the engine's, which are stricter."""
        options: dict[str, Any] = {"intercept": self.fit_intercept, "standardize": self.standardize}
        own = self.__dict__
        if self._is_given("tol"):
            options["tol"] = own["tol"] or LEAST_TOLERANCE
        if "max_iter" in own and self._is_given("max_iter"):
            options["max_iter"] = own["max_iter"]
        if own.get("positive"):
            options["lower"] = 0.0
        return options

    def _run(self, call: Data, rows: Rows, *arguments: Data) -> Data:
        try:
            return call(rows, *arguments)
        except (_core.InputError, _core.OptionError) as error:
            self._explain(error, rows.x, rows.y)

    def _fit(self, X: Data, y: Data, sample_weight: Data, offset: Data) -> Self:
        options = self._all_options()
        warm = self.__dict__.get("warm_start") and "coef_" in self.__dict__
        start = self._weights() if warm else None
        rows, context = self._prepare(X, y, sample_weight, offset, options)
        self._finish(self._run(_core.fit_regression, rows, options, start), context)
        return self

    def _tune(
        self, call: Data, X: Data, y: Data, weight: Data, offset: Data, tuning: dict[str, Any]
    ) -> tuple[Self, Rows, Any, Any]:
        base = copy.copy(self)
        options = base._all_options()
        rows, context = base._prepare(X, y, weight, offset, options)
        options.pop("C", None)
        return base, rows, context, base._run(call, rows, options | tuning)

    def _copy_with(self, model: _core.Model, rows: Rows, context: Data) -> Self:
        fitted = copy.copy(self)
        fitted._set_strength(model.options["C"], rows)
        fitted._finish(model, context)
        return fitted

    def _weights(self) -> tuple[Array, Any]:
        """`coef_` and `intercept_`, as the engine borrows them."""
        weights, intercepts = self.coef_, self.intercept_
        if type(weights) is not np.ndarray or weights.dtype not in FLOATS:
            weights = np.asarray(weights.toarray() if sparse.issparse(weights) else weights, float)
        outputs = len(weights) if weights.ndim == 2 else 1
        if type(intercepts) is np.ndarray:
            if intercepts.size == outputs and intercepts.dtype in FLOATS:
                return weights, intercepts
        elif outputs == 1 and isinstance(intercepts, float):
            return weights, intercepts
        return weights, np.broadcast_to(np.asarray(intercepts, float), outputs)

    def _current_model(self) -> _core.Model:
        return _core.with_weights(self._model, *self._weights(), self._logistic)

    def _write(self, X: Data, offset: Data, kind: int, classes: Array | None = None) -> Array:
        """One of the engine's outputs. Scores of a single output come as one dimension."""
        if "coef_" not in self.__dict__:
            check_is_fitted(self)
        x = self._features(X)
        weights, intercepts = self._weights()
        rows, outputs = x.shape[0], len(weights) if weights.ndim == 2 else 1
        if kind == _core.LABELS:
            out = np.empty(rows, np.int64 if classes is None else classes.dtype)
        elif kind == _core.SCORES:
            out = np.empty(rows if outputs == 1 else (rows, outputs))
        else:
            out = np.empty((rows, 2 if outputs == 1 else outputs))
        offsets = None if offset is None else numbers(offset, "offset")
        try:
            _core.write_linear(weights, intercepts, x, offsets, kind, out, classes, self._threads)
        except _core.InputError as error:
            self._explain(error, x)
        return out
