"""Standard errors, tests and intervals for logistic and linear regression."""

import contextlib
import copy
import json
import warnings
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ogive import _core
from ogive._estimator import Estimator
from ogive._inputs import Rows, numbers
from ogive._training_rows import recall
from ogive._types import Array, Data

GONE = "the rows of the fit are no longer at hand; pass them to infer(X, y)"


@dataclass(frozen=True, repr=False)
class Inference:
    """The table of estimates. Each array has a row for each row of `coef_`, a column for each term.

    NaN stands for a figure that does not exist: those of a reference class or of a term that the
    data does not determine, and statistics and p-values under a prior.
    """

    #: "classical", "robust" or "clustered".
    errors: str
    #: Under a prior, errors are posterior standard deviations, and intervals are credible ones.
    posterior: bool
    level: float
    #: The intercept first, if there is one.
    terms: list[str]
    estimates: Array
    standard_errors: Array
    statistics: Array
    p_values: Array
    lower: Array
    upper: Array
    odds_ratios: Array
    #: Of Student's t. Infinity means that the statistics are z values.
    degrees_of_freedom: float
    #: "deviance", "aic", "bic", "r_squared" and so on: for the classifier, or for each target.
    goodness: list[dict[str, float]]
    #: For each categorical column: "column", "kind", "statistic", "degrees_of_freedom", "p_value".
    tests: list[dict[str, Any]]
    #: The terms that are "constant", "collinear" or "leaks".
    diagnosis: dict[str, Any]
    _model: _core.Model = field(compare=False)

    @property
    def covariance(self) -> Array:
        """Of `estimates`, flattened."""
        whole = _core.covariance(self._model)
        outputs, terms = self.estimates.shape
        kept = np.arange(len(whole)).reshape(outputs, -1)[:, -terms:].ravel()
        return whole[np.ix_(kept, kept)]

    def __repr__(self) -> str:
        return _core.describe(self._model, self.level, False)

    @classmethod
    def of(cls, model: _core.Model, level: float) -> Self:
        """Raises `OptionError`, with the reason, for a model without errors."""
        _core.require_errors(model)
        result = json.loads(_core.describe(model, level, True))
        details = result["inference"] | {"standard_errors": result["standard_errors"]}
        absent = np.full(np.shape(details["estimates"]), np.nan)
        names = "estimates standard_errors statistics p_values lower upper odds_ratios".split()
        fields = {name: details[name] for name in ("errors", "posterior", "level", "tests")}
        fields |= {name: np.array(details.get(name, absent), float) for name in names}
        return cls(
            **fields,
            terms=result["terms"],
            degrees_of_freedom=details.get("degrees_of_freedom", np.inf),
            goodness=[
                {name: float("nan" if value is None else value) for name, value in fit.items()}
                for fit in details["goodness"]
            ],
            diagnosis=result.get("diagnosis", {}),
            _model=model,
        )


class InferringEstimator(Estimator):
    """A fit spends nothing on errors unless `options` asks. They are found when first needed."""

    def infer(
        self,
        X: Data = None,
        y: Data = None,
        sample_weight: Data = None,
        offset: Data = None,
        *,
        errors: str | None = None,
        cluster: Data = None,
        level: float | None = None,
    ) -> Inference:
        """Standard errors, tests and intervals. `summary`, `report` and `save` then use them too.

        `errors` is "classical", "robust" or "clustered", and `cluster` has each row's group. By
        default, errors are those found earlier, or else the kind that the fit calls for. `X`, `y`
        and the rest are the arguments of `fit`, needed only if those no longer exist.
        """
        whole = self._whole_model()
        if self._model is None:
            raise _core.OptionError("given weights have no standard errors")
        if errors or cluster is not None or X is not None or not _core.has_errors(whole):
            rows = recall(self._training_rows) if X is None else [X, y, sample_weight, offset]
            if rows is None:
                raise _core.OptionError(f"there are no standard errors: {GONE}")
            usual = "robust" if _core.weighs_classes(whole) else "classical"
            kind = errors or (usual if cluster is None else "clustered")
            if (kind == "clustered") != (cluster is not None):
                raise _core.OptionError("errors='clustered' and cluster= go together")
            model = self._inferred(rows, kind, None if cluster is None else _codes(cluster))
            self._guarded(_core.require_errors, model)
            self._model = model
        found: Inference = self._guarded(Inference.of, self._whole_model(), self._level(level))
        return found

    def predict_interval(
        self, X: Data, offset: Data = None, *, kind: str = "confidence", level: float | None = None
    ) -> tuple[Array, Array]:
        """Lower and upper limits for `predict_proba`, or for a regression's `predict`.

        For a regression, "confidence" is for the mean, and "prediction" for a new row's value.
        """
        offsets = None if offset is None else numbers(offset, "offset")
        rows = Rows(self._features(X), np.empty(0), None, offsets)
        arguments = (self._explained_model(), rows, kind, self._level(level), self._threads)
        lower, upper = self._guarded(_core.intervals, *arguments)
        flat = lower.shape[1] == 1 and np.ndim(self.__dict__["coef_"]) == 1
        return (lower[:, 0], upper[:, 0]) if flat else (lower, upper)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no rows, so the errors are found while those are at hand."""
        if self._training_rows is not None and self._model is not None:
            with contextlib.suppress(ValueError):  # Attributes may have been set in part.
                self._explained_model()
        return super().__getstate__()

    def __copy__(self) -> Self:
        twin = type(self).__new__(type(self))
        twin.__dict__.update(self.__dict__)
        return twin

    def _level(self, given: float | None) -> float:
        """The default is the option `level` of the fit."""
        return float(self._current_model().options["level"] if given is None else given)

    def _prepare(
        self, X: Data, y: Data, sample_weight: Data, offset: Data, options: dict[str, Any]
    ) -> tuple[Rows, Any]:
        """The rows of a fit, and what `_finish` must know of them. It may add to `options`."""
        raise NotImplementedError

    def _explained_model(self) -> _core.Model:
        whole = self._whole_model()
        if not _core.awaits_errors(whole):
            return whole
        rows = recall(self._training_rows)
        if rows is None:
            return _core.without_errors(whole, GONE)
        try:
            self._model = self._inferred(rows, "auto", None)
        except ValueError as error:  # The parameters or the rows have changed since the fit.
            return _core.without_errors(whole, str(error))
        return self._whole_model()

    def _inferred(self, given: list[Data], errors: str, clusters: Array | None) -> _core.Model:
        base = copy.copy(self)
        with warnings.catch_warnings():
            # The fit has given them already.
            warnings.simplefilter("ignore")
            options = base._all_options()
            rows, _ = base._prepare(given[0], given[1], given[2], given[3], options)
        arguments = (self._model, rows, options | {"errors": errors}, clusters)
        model: _core.Model = self._guarded(_core.infer, *arguments)
        return model


def _codes(cluster: Data) -> Array:
    """Groups of any type, as numbers."""
    groups = np.asarray(cluster)
    if groups.ndim != 1:
        raise ValueError(f"cluster needs one entry for each row, not the shape {groups.shape}")
    if groups.dtype.kind == "f":
        return groups.astype(float, copy=False)
    if groups.dtype.kind != "O":
        return np.unique(groups, return_inverse=True)[1].astype(float)
    seen: dict[Any, int] = {}
    codes = np.array([seen.setdefault(group, len(seen)) for group in groups], float)
    # NaN differs from itself, and pandas' NA gives no answer.
    if any(group is None or str(group == group) != "True" for group in seen):
        raise ValueError("cluster has missing values")
    return codes
