"""Linear and quadratic discriminant analysis."""

import math
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import discriminant_analysis
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ogive import _core
from ogive._bayes import BayesEstimator, fitted
from ogive._results import warn
from ogive._types import Array, Data, Options

USUAL_RANK_TOLERANCE = 1e-4


class Discriminant(BayesEstimator):
    """A Gaussian vector for each class."""

    _family = "gaussian-bayes"
    solver: str
    shrinkage: float | str | None
    priors: Data
    store_covariance: bool
    tol: float
    covariance_estimator: Data

    @fitted
    def means_(self) -> Array:
        """Each class's mean."""
        return np.asarray(self.parameters("gaussian")["means"])

    @property
    def priors_(self) -> Array:
        """Each class's probability before a row is seen."""
        return self.class_prior_

    def _covariances(self) -> Array:
        rows = np.asarray(self.parameters("gaussian")["covariances"])
        return rows.reshape(-1, rows.shape[1], rows.shape[1])

    def _engine_options(self) -> dict[str, Any]:
        if self.covariance_estimator is not None:
            raise ValueError("Ogive cannot use a covariance_estimator; use shrinkage instead")
        if self.tol > USUAL_RANK_TOLERANCE:
            raise ValueError("Ogive drops only redundant directions, so tol cannot be raised")
        if self.solver == "svd" and self.shrinkage is not None:
            raise NotImplementedError("shrinkage not supported with 'svd' solver.")
        options: dict[str, Any] = {"distribution": "gaussian"}
        if self.shrinkage == "auto":
            options["auto_shrinkage"] = True
        elif self.shrinkage:
            options |= {"shrinkage": self.shrinkage, "shrink_target": "spherical"}
        if self.priors is not None:
            options["class_prior"] = priors = np.asarray(self.priors, float)
            if (priors < 0).any():
                raise ValueError("priors must be non-negative")
            if not math.isclose(priors.sum(), 1, abs_tol=1e-5):
                warn("The priors do not sum to 1. Renormalizing")
        return options

    def _scores_from_joint(self, X: Data) -> Array:
        constant = self.means_.shape[1] / 2 * math.log(2 * math.pi)
        scores = self.predict_joint_log_proba(X)
        return np.asarray(
            scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores + constant
        )


class LinearDiscriminantAnalysis(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Discriminant):  # type: ignore[misc]
    """Gaussian classes with one covariance, with the parameters and attributes of scikit-learn's.

    The sign of each axis in `scalings_` is arbitrary. `method` and `options` are as in
    `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = (
        discriminant_analysis.LinearDiscriminantAnalysis._parameter_constraints
    )

    def __init__(
        self,
        solver: str = "svd",
        shrinkage: float | str | None = None,
        priors: Data = None,
        n_components: int | None = None,
        store_covariance: bool = False,
        tol: float = USUAL_RANK_TOLERANCE,
        covariance_estimator: Data = None,
        *,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.solver = solver
        self.shrinkage = shrinkage
        self.priors = priors
        self.n_components = n_components
        self.store_covariance = store_covariance
        self.tol = tol
        self.covariance_estimator = covariance_estimator
        self.method = method
        self.options = options

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Fits the model in one pass. Weights are frequencies."""
        super().fit(X, y, sample_weight)
        if (self.n_components or 0) > self._most_components:
            self._model = None
            raise ValueError("n_components cannot be larger than min(n_features, n_classes - 1).")
        return self

    def decision_function(self, X: Data) -> Array:
        """Each class's score; with two classes, the log-odds of the second."""
        if self._encoder is not None or self._weights is None:
            return self._scores_from_joint(X)
        scores = self._project(X, *self._weights)
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def transform(self, X: Data) -> Array:
        """The rows' coordinates along the axes that best separate the classes."""
        if self.solver == "lsqr":
            raise NotImplementedError(
                "transform not implemented for 'lsqr' solver (use 'svd' or 'eigen')."
            )
        axes = self.scalings_[:, : self._n_features_out]
        if len(axes) != self._current_model().width:
            raise ValueError("transform needs every column to be a number")
        centre = self.xbar_ if self.solver == "svd" else np.zeros(len(axes))
        return self._project(X, axes.T, -centre @ axes)

    @fitted
    def _weights(self) -> tuple[Array, Array] | None:
        return _core.linear_weights(self._current_model(), self.solver == "svd")

    @fitted
    def _axes(self) -> tuple[Array, Array, Array]:
        return _core.discriminant_axes(self._current_model(), self.solver != "eigen")

    @fitted
    def coef_(self) -> Array:
        """The weights of the scores."""
        return self._finite_weights()[0]

    @fitted
    def intercept_(self) -> Array:
        """The intercepts of the scores."""
        return self._finite_weights()[1]

    @fitted
    def covariance_(self) -> Array:
        """The covariance that the classes share."""
        return np.asarray(self._covariances()[0])

    @fitted
    def xbar_(self) -> Array:
        """The mean of the classes' means, under their priors."""
        return self._axes[0]

    @fitted
    def scalings_(self) -> Array:
        """Fisher's axes, one a column, with unit variance within classes."""
        return self._axes[1][:, : self._most_components if self.solver == "svd" else None]

    @fitted
    def explained_variance_ratio_(self) -> Array:
        """Each axis's share of the variance between classes."""
        variances = self._axes[2]
        return np.asarray(variances[: self._n_features_out] / variances.sum())

    @property
    def _most_components(self) -> int:
        return min(len(self.classes_) - 1, self._current_model().width)

    @property
    def _n_features_out(self) -> int:
        return min(self.n_components or self._most_components, len(self._axes[2]))

    def _finite_weights(self) -> tuple[Array, Array]:
        if self._weights is None:
            raise AttributeError("a class with no probability has no finite weights")
        return self._weights

    def _project(self, X: Data, weights: Array, intercepts: Array) -> Array:
        check_is_fitted(self)
        x = self._features(X)
        out = np.empty((x.shape[0], len(weights)))
        try:
            if len(weights):
                _core.write_linear(
                    weights, intercepts, x, None, _core.SCORES, out, None, self._threads
                )
        except _core.InputError as error:
            self._explain(error, x)
        return out

    def _engine_options(self) -> dict[str, Any]:
        pooling = {"shared": True, "pool_by_priors": self.solver != "svd"}
        return super()._engine_options() | pooling


class QuadraticDiscriminantAnalysis(Discriminant):
    """Gaussian classes with their own covariances, with scikit-learn's parameters and attributes.

    A singular covariance is mended, and `notes_` says how. `method` and `options` are as in
    `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = (
        discriminant_analysis.QuadraticDiscriminantAnalysis._parameter_constraints
    )

    def __init__(
        self,
        *,
        solver: str = "svd",
        shrinkage: float | str | None = None,
        priors: Data = None,
        reg_param: float = 0.0,
        store_covariance: bool = False,
        tol: float = USUAL_RANK_TOLERANCE,
        covariance_estimator: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.solver = solver
        self.shrinkage = shrinkage
        self.priors = priors
        self.reg_param = reg_param
        self.store_covariance = store_covariance
        self.tol = tol
        self.covariance_estimator = covariance_estimator
        self.method = method
        self.options = options

    def decision_function(self, X: Data) -> Array:
        """Each class's score; with two classes, the log-odds of the second."""
        return self._scores_from_joint(X)

    @fitted
    def _axes(self) -> list[tuple[Array, Array, Array]]:
        return [_core.principal_axes(self._current_model(), k) for k in range(len(self.classes_))]

    @fitted
    def covariance_(self) -> list[Array]:
        """Each class's covariance."""
        return list(self._covariances())

    @fitted
    def rotations_(self) -> list[Array]:
        """Each class's principal axes, one a column."""
        return [axes[1] for axes in self._axes]

    @fitted
    def scalings_(self) -> list[Array]:
        """Each class's variances along its principal axes."""
        return [axes[2] for axes in self._axes]

    def _engine_options(self) -> dict[str, Any]:
        options = super()._engine_options()
        if self.reg_param:
            if self.solver != "svd":
                raise ValueError("reg_param needs solver='svd'; with 'eigen', use shrinkage")
            options |= {"shrinkage": self.reg_param, "shrink_target": "identity"}
        return options
