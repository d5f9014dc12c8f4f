"""What linear regression shares under every prior."""

from typing import Any, Self

import numpy as np
from sklearn.base import MultiOutputMixin, RegressorMixin

from ogive import _core
from ogive._inputs import Rows, numbers
from ogive._linear import LinearEstimator
from ogive._types import Array, Data


class Regressor(MultiOutputMixin, RegressorMixin, LinearEstimator):  # type: ignore[misc]
    """Minimises the weighted squared error, for one target or several."""

    def fit(self, X: Data, y: Data, sample_weight: Data = None, offset: Data = None) -> Self:
        """Fits the model. `offset` is added to the predictions."""
        return self._fit(X, y, sample_weight, offset)

    def predict(self, X: Data, offset: Data = None) -> Array:
        """Each row's value, or a column of them for each target."""
        values = self._write(X, offset, _core.SCORES)
        return values[:, None] if values.ndim < getattr(self.coef_, "ndim", 1) else values

    @classmethod
    def from_weights(cls, coef: Data, intercept: Data = 0.0) -> Self:
        """A model with given weights: one row, or one for each target."""
        model = cls()
        model.coef_ = np.array(coef, float, ndmin=1)
        model.intercept_ = np.broadcast_to(intercept, model.coef_.shape[:-1]).astype(float)[()]
        model.n_features_in_ = model.coef_.shape[-1]
        model._whole_model().validate()
        return model

    def _engine_options(self) -> dict[str, Any]:
        options = self._shared_options()
        options["model"] = "linear"
        options["prior"] = "none"
        return options

    def _prepare(
        self, X: Data, y: Data, sample_weight: Data, offset: Data, options: dict[str, Any]
    ) -> tuple[Rows, Rows]:
        options.update(self._prior(None))
        x, weights, encoder = self._learn_features(X, y, sample_weight, options)
        self._remember(X, y, sample_weight, offset)
        offsets = None if offset is None else numbers(offset, "offset")
        rows = Rows(x, numbers(y, "y"), weights, offsets, encoder)
        options.update(self._prior(rows))
        return rows, rows

    def _prior(self, rows: Rows | None) -> dict[str, Any]:
        """The prior's options. Without rows, only its family need be right."""
        return {}

    def _set_weights(self, model: _core.Model, rows: Rows, flat: bool) -> None:
        weights, intercepts = model.coefficients()
        self.coef_ = weights[0] if flat else weights
        self.intercept_ = intercepts[0] if rows.y.ndim == 1 else intercepts
        if not self.fit_intercept:
            self.intercept_ = 0.0
        self._adopt(model)
