"""Naive Bayes with one distribution for all columns, as scikit-learn has it."""

from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn import naive_bayes

from ogive._bayes import Incremental, fitted
from ogive._results import warn
from ogive._types import Array, Data, Options

LEAST_ALPHA = 1e-10


class GaussianNB(Incremental):
    """Gaussian naive Bayes, with the parameters and attributes of scikit-learn's.

    `var_smoothing` is a share of each column's own variance, so no column's scale affects
    another's, and `epsilon_` has an entry for each column. `method` and `options` are as in
    `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = naive_bayes.GaussianNB._parameter_constraints
    _takes_one_class = True

    def __init__(
        self,
        *,
        priors: Data = None,
        var_smoothing: float = 1e-9,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing
        self.method = method
        self.options = options

    @fitted
    def theta_(self) -> Array:
        """The mean of each column in each class."""
        return np.asarray(self.parameters("gaussian")["means"])

    @fitted
    def var_(self) -> Array:
        """The variance of each column in each class, with `epsilon_`."""
        return np.asarray(self.parameters("gaussian")["variances"])

    @fitted
    def epsilon_(self) -> Array:
        """What was added to each column's variances."""
        return np.asarray(self.parameters("gaussian")["floors"][0])

    def _engine_options(self) -> dict[str, Any]:
        options = {"distribution": "gaussian", "variance_floor": self.var_smoothing}
        if self.priors is not None:
            options["class_prior"] = priors = np.asarray(self.priors, float)
            if not np.isclose(priors.sum(), 1):
                raise ValueError("The sum of the priors should be 1.")
            if (priors < 0).any():
                raise ValueError("Priors must be non-negative.")
        return options


class DiscreteNB(Incremental):
    """Counts, with `alpha` added to each."""

    _distribution: ClassVar[str]
    _takes_one_class = True

    def __init__(
        self,
        *,
        alpha: float | Array = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.alpha = alpha
        self.force_alpha = force_alpha
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.method = method
        self.options = options

    @fitted
    def class_log_prior_(self) -> Array:
        """The logarithm of each class's prior."""
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(self.class_prior_))

    @fitted
    def feature_count_(self) -> Data:
        """The weighted sum of each column in each class."""
        return self._by_column(self.parameters(self._distribution)["counts"])

    @fitted
    def feature_log_prob_(self) -> Data:
        """log P(column | class), smoothed."""
        return self._by_column(self.parameters(self._distribution)["log_probabilities"])

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True
        tags.input_tags.positive_only = self._distribution != "bernoulli"
        return tags

    def _by_column(self, values: Array) -> Data:
        return values

    def _engine_options(self) -> dict[str, Any]:
        options = {"distribution": self._distribution, "smoothing": self.alpha}
        if not self.force_alpha and 0 <= np.min(self.alpha) < LEAST_ALPHA:
            warn(f"alpha too small will result in numeric errors, setting alpha = {LEAST_ALPHA}.")
            options["smoothing"] = np.maximum(self.alpha, LEAST_ALPHA)
        if self.class_prior is not None:
            options["class_prior"] = np.asarray(self.class_prior, float)
        elif not self.fit_prior:
            options["class_prior"] = 1.0
        return options


class MultinomialNB(DiscreteNB):
    """Naive Bayes for counts, with the parameters and attributes of scikit-learn's.

    `method` and `options` are as in `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = naive_bayes.MultinomialNB._parameter_constraints
    _distribution = "multinomial"


class BernoulliNB(DiscreteNB):
    """Naive Bayes for 0 and 1, with the parameters and attributes of scikit-learn's.

    `method` and `options` are as in `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = naive_bayes.BernoulliNB._parameter_constraints
    _distribution = "bernoulli"

    def __init__(
        self,
        *,
        alpha: float | Array = 1.0,
        force_alpha: bool = True,
        binarize: float | None = 0.0,
        fit_prior: bool = True,
        class_prior: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        super().__init__(alpha=alpha, force_alpha=force_alpha, method=method, options=options)
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.binarize = binarize

    def _engine_options(self) -> dict[str, Any]:
        return super()._engine_options() | {"binarize": self.binarize}


class CategoricalNB(DiscreteNB):
    """Naive Bayes for level codes or text, with the parameters and attributes of scikit-learn's.

    A level that training never saw counts as missing, with a warning. `method` and `options` are
    as in `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = naive_bayes.CategoricalNB._parameter_constraints
    _distribution = "categorical"

    def __init__(
        self,
        *,
        alpha: float = 1.0,
        force_alpha: bool = True,
        fit_prior: bool = True,
        class_prior: Data = None,
        min_categories: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        super().__init__(alpha=alpha, force_alpha=force_alpha, method=method, options=options)
        self.fit_prior = fit_prior
        self.class_prior = class_prior
        self.min_categories = min_categories

    @fitted
    def n_categories_(self) -> Array:
        """The number of levels of each column."""
        return np.array(self._description["levels"], np.int64)

    @property
    def category_count_(self) -> list[Array]:
        """For each column, the weight of each level in each class."""
        return list(self.feature_count_)

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags

    def _coerced(self, x: Data) -> Data:
        if isinstance(x, np.ndarray):
            return np.trunc(x)
        return x.trunc() if sparse.issparse(x) else None

    def _by_column(self, values: Array) -> list[Array]:
        return np.split(values, np.cumsum(self.n_categories_)[:-1], axis=1)

    def _engine_options(self) -> dict[str, Any]:
        options = super()._engine_options()
        if self.min_categories is not None:
            options["min_levels"] = least = np.atleast_1d(self.min_categories)
            if least.dtype.kind not in "iu":
                raise ValueError(f"'min_categories' should have integral type. Got {least.dtype}.")
        return options
