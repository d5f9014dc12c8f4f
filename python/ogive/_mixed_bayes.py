"""Bayes classifiers for tables as they are: mixed columns, text and missing cells."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ogive._bayes import Incremental
from ogive._table import Table, as_table, column_names, declared_categories, has_text
from ogive._types import Data, Options


class MixedBayes(Incremental):
    """NaN is a missing value: left out in training, and integrated out in prediction."""

    _complete = False
    smoothing: float | None
    class_prior: Data

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        return tags

    def _engine_options(self) -> dict[str, Any]:
        uniform = isinstance(self.class_prior, str) and self.class_prior == "uniform"
        return {"smoothing": self.smoothing, "class_prior": 1.0 if uniform else self.class_prior}

    def _needs_encoder(self, X: Data) -> bool:
        if has_text(X) or declared_categories(X):
            return True
        cells = np.asarray(X) if isinstance(X, list | tuple | np.ndarray) else np.empty(0)
        if cells.dtype.kind == "O":
            return any(isinstance(cell, str | bytes) for cell in cells.flat)
        return cells.dtype.kind in "US"

    def _table(self, X: Data) -> Table:
        declared = declared_categories(X)
        table = as_table(X)
        return replace(table, options={"categorical": declared}) if declared else table


class NaiveBayes(MixedBayes):
    """Naive Bayes in which each column has its own distribution.

    Parameters
    ----------
    distributions : str, dict or list
        One for all columns of numbers, or by column name or position, or one for each column:
        "bernoulli", "categorical", "multinomial", "gaussian", "exponential", "poisson" or
        "uniform". By default, text is categorical, 0 and 1 are Bernoulli, sparse counts are
        multinomial, and other numbers are Gaussian.
    smoothing : float
        The pseudo-count for each outcome in each class. The default is 1.
    class_prior : "uniform", dict or list
        The default is each class's share of the rows.
    method, options
        As in `LogisticRegression`. `{"text": "message"}` counts a column's words.
    """

    def __init__(
        self,
        distributions: str | Mapping[Any, str] | Sequence[str] | None = None,
        *,
        smoothing: float | None = None,
        class_prior: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.distributions = distributions
        self.smoothing = smoothing
        self.class_prior = class_prior
        self.method = method
        self.options = options

    def _engine_options(self) -> dict[str, Any]:
        return super()._engine_options() | {"distribution": self.distributions}

    def _learn_features(
        self, X: Data, y: Data, sample_weight: Data, options: dict[str, Any]
    ) -> tuple[Any, Any, Any]:
        given = self.distributions
        if given is not None and not isinstance(given, str):
            options["distribution"] = _by_name(given, X)
        return super()._learn_features(X, y, sample_weight, options)

    def _needs_encoder(self, X: Data) -> bool:
        """Only the encoder knows a frame's columns by name."""
        return super()._needs_encoder(X) or bool(self.distributions is not None and column_names(X))


class GaussianBayes(MixedBayes):
    """A Gaussian vector for each class. Text columns are categories, independent of the rest.

    `covariance` is "full" or "diagonal", and `shared` gives all classes the same one. The other
    parameters are as in `NaiveBayes`; `options` has shrinkage and the discriminative fit.
    """

    _family = "gaussian-bayes"

    def __init__(
        self,
        covariance: str = "full",
        *,
        shared: bool = False,
        smoothing: float | None = None,
        class_prior: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.covariance = covariance
        self.shared = shared
        self.smoothing = smoothing
        self.class_prior = class_prior
        self.method = method
        self.options = options

    def _engine_options(self) -> dict[str, Any]:
        return super()._engine_options() | {"covariance": self.covariance, "shared": self.shared}


class BayesClassifier(MixedBayes):
    """The full joint table of discrete columns, which assumes no independence.

    The parameters are as in `NaiveBayes`.
    """

    _family = "bayes"

    def __init__(
        self,
        *,
        smoothing: float | None = None,
        class_prior: Data = None,
        method: str = "auto",
        options: Options | None = None,
    ) -> None:
        self.smoothing = smoothing
        self.class_prior = class_prior
        self.method = method
        self.options = options

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        tags.classifier_tags.poor_score = True
        return tags


def _by_name(given: Mapping[Any, str] | Sequence[str], X: Data) -> dict[str, str]:
    names = column_names(X) or [str(at) for at in range(np.shape(X)[-1])]
    if isinstance(given, Mapping):
        known = dict(enumerate(names))
        return {known.get(key, str(key)): value for key, value in given.items()}
    if len(given) != len(names):
        raise ValueError(f"there are {len(given)} distributions, but {len(names)} columns")
    return dict(zip(names, given, strict=True))
