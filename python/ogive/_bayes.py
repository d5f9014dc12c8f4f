"""What all Bayes classifiers share."""

import copy
from collections.abc import Callable
from typing import Any, ClassVar, Generic, Self, TypeVar, overload

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ogive import _core, _ranks
from ogive._classifier import Classifier, positions_in
from ogive._estimator import Estimator
from ogive._inputs import LARGEST_EXACT, NUMBERS, Rows, class_labels, row_weights, sorted_labels
from ogive._results import DataWarning, warn
from ogive._types import Array, Data

Value = TypeVar("Value")


class fitted(Generic[Value]):
    """An attribute that is read from the engine's model on first use.

    It cannot be changed, because predictions would not follow.
    """

    def __init__(self, find: Callable[[Any], Value]) -> None:
        self.find = find
        self.__doc__ = find.__doc__

    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    @overload
    def __get__(self, owner: "BayesEstimator", kind: type) -> Value: ...
    def __get__(self, owner: "BayesEstimator | None", kind: type) -> Self | Value:
        if owner is None:
            return self
        if owner._model is None:
            check_is_fitted(owner)
        name = self.find.__name__
        if name not in owner._found:
            found = owner._found[name] = self.find(owner)
            for part in found if isinstance(found, list) else [found]:
                if isinstance(part, np.ndarray):
                    part.flags.writeable = False
        value: Value = owner._found[name]
        return value

    def __set__(self, owner: "BayesEstimator", value: Value) -> None:
        raise AttributeError(f"{self.find.__name__} follows from the rows, and cannot be set")


class BayesEstimator(Classifier, Estimator):
    """P(class | x) is proportional to P(class) P(x | class)."""

    #: Whether NaN in an array is an error, as it is in scikit-learn, and not a missing value.
    _complete = True
    _takes_one_class: ClassVar[bool] = False
    _family: ClassVar[str] = "naive-bayes"
    _found: dict[str, Any]

    def fit(self, X: Data, y: Data, sample_weight: Data = None) -> Self:
        """Fits the model in one pass. Weights are frequencies."""
        return self._fit(X, y, sample_weight, None)

    def predict_proba(self, X: Data) -> Array:
        """Each class's probability, in the order of `classes_`."""
        return self._write(X, None, _core.PROBABILITIES)

    def predict_log_proba(self, X: Data) -> Array:
        """Each class's log-probability."""
        return self._write(X, None, _core.LOG_PROBABILITIES)

    def predict_joint_log_proba(self, X: Data) -> Array:
        """log P(class) + log P(x | class), without the factorials of counts."""
        return self._write(X, None, _core.SCORES)

    def merge(self, other: Self) -> Self:
        """A new model of both models' rows. They must have the same classes and levels."""
        check_is_fitted(self)
        check_is_fitted(other)
        columns = [list(getattr(own, "feature_names_in_", ())) for own in (self, other)]
        if not np.array_equal(self.classes_, other.classes_) or columns[0] != columns[1]:
            raise ValueError("models can be merged only if they have the same classes and columns")
        merged = copy.copy(self)
        merged._adopt(_core.merge_bayes(self._current_model(), other._current_model()))
        return merged

    def parameters(self, distribution: str) -> dict[str, Any]:
        """The `columns` that have this distribution, and its numbers with a row for each class."""
        check_is_fitted(self)
        return _core.bayes_parameters(self._current_model(), distribution)

    def linear_weights(self) -> tuple[Array, Array] | None:
        """Where the boundary is linear, the `coef_` and `intercept_` of an equal logistic model."""
        check_is_fitted(self)
        return _core.linear_weights(self._current_model(), True)

    @fitted
    def _description(self) -> dict[str, Any]:
        return _core.describe_bayes(self._current_model())

    @fitted
    def class_count_(self) -> Array:
        """The weight of each class's rows."""
        return np.asarray(self._description["class_weights"])

    @fitted
    def class_prior_(self) -> Array:
        """Each class's probability before a row is seen."""
        return np.asarray(self._description["class_priors"])

    @fitted
    def distributions_(self) -> list[str]:
        """The distribution of each term."""
        return list(self._description["distributions"])

    @fitted
    def boundary_(self) -> str:
        """The shape of the boundary between classes: "linear", "quadratic" or "arbitrary"."""
        return str(self._description["boundary"])

    @fitted
    def free_parameters_(self) -> float:
        """How many numbers the model estimates."""
        return float(self._description["free_parameters"])

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = not self._complete
        return tags

    def _fit(self, X: Data, y: Data, sample_weight: Data, classes: Data) -> Self:
        options = self._all_options()
        options["model"] = self._family
        x, weights, encoder = self._learn_features(X, y, sample_weight, options)
        try:
            if classes is None:
                labels = class_labels(y)
                codes = labels.codes
                found = _core.distinct_labels(codes, weights, _ranks.current.get())
                known = labels.decode(found)
                if len(known) == 1 and not self._takes_one_class:
                    raise ValueError(f"the labels have only one class, {known[0]}; two are needed")
            else:
                known = np.asarray(sorted_labels(np.asarray(classes)).classes)
                exact = known.dtype in NUMBERS and np.abs(known.astype(float)).max() < LARGEST_EXACT
                found = known.astype(float).tolist() if exact else list(range(len(known)))
                codes = _codes(y, known, found)
            priors = options.get("class_prior")
            if priors is not None and np.ndim(priors) == 1 and np.size(priors) != len(known):
                raise ValueError("Number of priors must match number of classes.")
            rows = Rows(x, codes, weights, None, encoder, tuple(map(str, known.tolist())))
            model = self._attempt(_core.fit_bayes, rows, options, found, self._refuses_nan)
        except (_core.InputError, _core.OptionError) as error:
            self._explain(error, x, y)
        self.classes_ = known
        self._adopt(model)
        self._remember(X, y, sample_weight)
        return self

    def _coerced(self, x: Data) -> Data:
        """What scikit-learn makes of values that the engine will not take, if anything."""
        return None

    def _attempt(self, call: Callable[..., _core.Model], rows: Rows, *rest: Data) -> _core.Model:
        try:
            return call(rows, *rest)
        except _core.InputError:
            if (coerced := self._coerced(rows.x)) is None:
                raise
        return call(rows._replace(x=coerced), *rest)

    @property
    def _refuses_nan(self) -> bool:
        return self._complete and self._encoder is None

    def _adopt(self, model: _core.Model) -> None:
        self._found = {}
        self._training_rows = None
        super()._adopt(model)

    def _write(self, X: Data, offset: None, kind: int, classes: Array | None = None) -> Array:
        model = self._model
        if model is None:
            check_is_fitted(self)
        assert model is not None
        x = self._features(X)
        if kind == _core.LABELS:
            out = np.empty(x.shape[0], np.int64 if classes is None else classes.dtype)
        else:
            out = np.empty((x.shape[0], len(self.classes_)))
        try:
            unseen = _core.write_bayes(
                model, x, kind, out, classes, self._refuses_nan, self._threads
            )
        except _core.InputError as error:
            self._explain(error, x)
        if unseen and (coerced := self._coerced(x)) is not None:
            unseen = _core.write_bayes(model, coerced, kind, out, classes, False, self._threads)
        if unseen:
            warn(f"unseen values were treated as missing: {unseen}", DataWarning)
        return out


class Incremental(BayesEstimator):
    """A Bayes classifier that can take its rows in parts."""

    def partial_fit(
        self, X: Data, y: Data, classes: Data = None, sample_weight: Data = None
    ) -> Self:
        """Adds rows. The first call needs `classes`, and fixes the levels of text columns."""
        if self._model is None:
            if classes is None:
                raise ValueError("classes must be passed on the first call to partial_fit.")
            return self._fit(X, y, sample_weight, classes)
        if classes is not None and not np.array_equal(np.unique(classes), np.sort(self.classes_)):
            raise ValueError(
                f"`classes={classes!r}` is not the same as on last call to partial_fit, "
                f"was: {self.classes_!r}"
            )
        x = self._features(X)
        codes = _codes(y, self.classes_, self._model.labels or self._description["labels"])
        rows = Rows(x, codes, row_weights(sample_weight, x.shape[0]))
        try:
            self._adopt(
                self._attempt(
                    _core.update_bayes, rows, self._model, self._refuses_nan, self._threads
                )
            )
        except _core.InputError as error:
            self._explain(error, x, y)
        return self


def _codes(y: Data, classes: Array, labels: list[float]) -> Array:
    """The numbers that the engine's model has for these labels."""
    if classes.tolist() == labels and (own := class_labels(y)).classes is None:
        return own.codes
    codes: Array = np.array(labels, float)[positions_in(classes, y)]
    return codes
