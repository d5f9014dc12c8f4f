"""Logistic regression."""

import math
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import linear_model
from sklearn.linear_model._base import SparseCoefMixin
from sklearn.utils._param_validation import StrOptions
from sklearn.utils.class_weight import compute_class_weight

from ogive import _core
from ogive._classifier import Classifier, positions_in
from ogive._inputs import Labels, Rows, class_labels, numbers
from ogive._linear import LinearEstimator
from ogive._options import CLASS_OPTIONS
from ogive._results import warn
from ogive._types import Array, Data, Options

USUAL_CONSTRAINTS = linear_model.LogisticRegression._parameter_constraints
UNSET = "deprecated"
RATIOS = {"l2": 0.0, "l1": 1.0}


class LogisticEstimator(Classifier, SparseCoefMixin, LinearEstimator):  # type: ignore[misc]
    """All but the choice of the prior's strength."""

    _logistic = True
    solver: str
    dual: bool
    intercept_scaling: float
    class_weight: Any

    def decision_function(self, X: Data, offset: Data = None) -> Array:
        """Each class's score; with two classes, the log-odds of the second."""
        return self._write(X, offset, _core.SCORES)

    def predict(self, X: Data, offset: Data = None) -> Array:
        """Each row's most likely class. A tie goes to the first."""
        return self._predict(X, offset)

    def predict_proba(self, X: Data, offset: Data = None) -> Array:
        """Each class's probability, in the order of `classes_`."""
        return self._write(X, offset, _core.PROBABILITIES)

    def predict_log_proba(self, X: Data, offset: Data = None) -> Array:
        """Each class's log-probability, which is finite at any score."""
        return self._write(X, offset, _core.LOG_PROBABILITIES)

    def __sklearn_tags__(self) -> Data:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.solver != "liblinear"
        return tags

    def _truth(self, y: Data) -> Array:
        fractional = self.options and self.options.get("fractional_labels")
        return numbers(y, "y") if fractional else super()._truth(y)

    def _engine_options(self) -> dict[str, Any]:
        if self.dual and self.solver != "liblinear":
            raise ValueError(f"Solver {self.solver} supports only dual=False, got dual=True")
        options = self._shared_options()
        options["model"] = "logistic"
        if self.class_weight == "balanced":
            options["balance_classes"] = True
        return options

    def _prior(self, c: float, l1_ratio: float) -> dict[str, Any]:
        if c == math.inf:
            return {"prior": "none"}
        prior = prior_options(c, l1_ratio)
        if self.solver == "liblinear" and self.fit_intercept:
            if 0 < l1_ratio < 1:
                raise ValueError("The liblinear solver does not support the elasticnet penalty.")
            # It fits the intercept as the weight of a column that holds `intercept_scaling`.
            prior["intercept_strength"] = float(self.intercept_scaling) ** (l1_ratio - 2)
        return prior

    def _prepare(
        self, X: Data, y: Data, sample_weight: Data, offset: Data, options: dict[str, Any]
    ) -> tuple[Rows, Labels]:
        x, weights, encoder = self._learn_features(X, y, sample_weight, options)
        self._remember(X, y, sample_weight, offset)
        offsets = None if offset is None else numbers(offset, "offset")
        fractional = options.get("fractional_labels")
        labels = Labels(numbers(y, "y"), None, np.dtype(int)) if fractional else class_labels(y)
        rows = Rows(x, labels.codes, weights, offsets, encoder)
        named = self.options and not CLASS_OPTIONS.isdisjoint(self.options)
        if not (named or self.solver == "liblinear" or isinstance(self.class_weight, dict)):
            return rows, labels

        if fractional:
            classes = np.arange(max(2, labels.codes[0].size))
        else:
            classes = self._run(lambda rows: labels.present(rows.weights), rows)
        if self.solver == "liblinear" and len(classes) > 2:
            raise ValueError(
                "Only binary classification is supported. The 'liblinear' solver does not support "
                "multiclass classification (n_classes >= 3). Use another solver, or wrap the "
                "estimator in a OneVsRestClassifier."
            )
        if isinstance(self.class_weight, dict):
            factors = compute_class_weight(self.class_weight, classes=classes, y=classes)
            if fractional or factors.all():
                options["class_weight"] = factors.tolist()
            else:
                # A class with no weight is left out, as rows with none are.
                every = labels.present(None)
                factors = compute_class_weight(self.class_weight, classes=every, y=every)
                weights = factors[positions_in(every, y)] * (1 if weights is None else weights)
                classes = labels.present(weights)
        return rows._replace(weights=weights, names=tuple(map(str, classes.tolist()))), labels

    def _finish(self, model: _core.Model, context: Labels) -> None:
        self.classes_ = context.decode(model.labels)
        self.coef_, self.intercept_ = self._symmetric_weights(model)
        self.n_iter_ = np.array([model.iterations], np.int32)
        self._adopt(model)

    def _symmetric_weights(self, model: _core.Model) -> tuple[Array, Array]:
        """With no prior, the engine zeroes one class; scikit-learn has the classes sum to zero."""
        weights, intercepts = model.coefficients()
        pinned = self.options and not {"reference_class", "lower", "upper"}.isdisjoint(self.options)
        if len(weights) > 1 and not pinned and model.options["prior"] == "none":
            return weights - weights.mean(axis=0), intercepts - intercepts.mean()
        return weights, intercepts


def prior_options(c: float, l1_ratio: float) -> dict[str, Any]:
    """The engine's prior for a strength and a share of L1."""
    if 0 < l1_ratio < 1:
        return {"prior": "elastic-net", "C": c, "l1_ratio": l1_ratio}
    return {"prior": "laplace" if l1_ratio else "gaussian", "C": c}


class LogisticRegression(LogisticEstimator):
    """Logistic regression, with the parameters and attributes of scikit-learn's.

    Minimises `sum(weight * -log P(y | x)) + (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2) / C`.

    Parameters
    ----------
    penalty : "l2", "l1", "elasticnet", "firth" or None
        The older spelling of `l1_ratio` and `C=inf`. "firth" is Jeffreys's prior, which has no `C`.
    C : float
        Inverse strength of the prior. Infinity is maximum likelihood.
    l1_ratio : float
        The share of L1 in the prior.
    tol, max_iter
        At their defaults, the fit goes on until it is within 1e-6 of the optimal objective.
        Another `tol` is the relative gap to stop at, and another `max_iter` is a limit.
    solver : str
        Any of scikit-learn's names. "liblinear" puts the prior on the intercept too.
    n_jobs : int
        Threads. The default is every core.
    method : str
        The engine's solver: "auto", "newton", "lbfgs", "coordinate" and so on.
    standardize : bool
        Put the prior on weights per standard deviation. `coef_` stays in the data's units.
    options : dict
        Any other option of the engine, such as `{"lower": 0}`. See `ogive.describe_options`.

    Attributes
    ----------
    classes_, coef_, intercept_, n_iter_, n_features_in_, feature_names_in_
        As in scikit-learn.
    """

    _parameter_constraints: ClassVar = USUAL_CONSTRAINTS | {
        "penalty": [*USUAL_CONSTRAINTS["penalty"], StrOptions({"firth"})]
    }

    def __init__(
        self,
        penalty: str | None = UNSET,
        *,
        C: float = 1.0,
        l1_ratio: float | None = 0.0,
        dual: bool = False,
        tol: float = 1e-4,
        fit_intercept: bool = True,
        intercept_scaling: float = 1,
        class_weight: dict[Any, float] | str | None = None,
        random_state: int | np.random.RandomState | None = None,
        solver: str = "lbfgs",
        max_iter: int = 100,
        verbose: int = 0,
        warm_start: bool = False,
        n_jobs: int | None = None,
        method: str = "auto",
        standardize: bool = False,
        options: Options | None = None,
    ) -> None:
        self.penalty = penalty
        self.C = C
        self.l1_ratio = l1_ratio
        self.dual = dual
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.intercept_scaling = intercept_scaling
        self.class_weight = class_weight
        self.random_state = random_state
        self.solver = solver
        self.max_iter = max_iter
        self.verbose = verbose
        self.warm_start = warm_start
        self.n_jobs = n_jobs
        self.method = method
        self.standardize = standardize
        self.options = options

    def fit(self, X: Data, y: Data, sample_weight: Data = None, offset: Data = None) -> Self:
        """Fits the model. Weights are frequencies, and `offset` is added to the scores."""
        return self._fit(X, y, sample_weight, offset)

    @classmethod
    def from_weights(cls, coef: Data, intercept: Data = 0.0, classes: Data = None) -> Self:
        """A model with given weights: one row for two classes, or else one for each."""
        model = cls()
        model.coef_ = np.array(coef, float, ndmin=2)
        model.intercept_ = np.broadcast_to(intercept, len(model.coef_)).astype(float)
        count = max(2, len(model.coef_))
        model.classes_ = np.arange(count) if classes is None else np.asarray(classes)
        model.n_features_in_ = model.coef_.shape[1]
        model._whole_model().validate()
        return model

    def _engine_options(self) -> dict[str, Any]:
        c, ratio, penalty = self.C, self.l1_ratio, self.penalty
        if penalty in (None, "firth"):
            if self._is_given("C") or ratio:
                warn(f"Setting penalty={penalty} will ignore the C and l1_ratio parameters")
            if penalty:
                return super()._engine_options() | {"prior": penalty}
            c = math.inf
        elif penalty in RATIOS:
            if ratio and ratio != RATIOS[penalty]:
                warn(f"Inconsistent values: penalty={penalty} with l1_ratio={ratio}.")
            ratio = RATIOS[penalty]
        elif penalty != UNSET and ratio is None:
            raise ValueError("l1_ratio must be specified when penalty is elasticnet.")
        return super()._engine_options() | self._prior(c, ratio or 0.0)

    def _set_strength(self, c: float, rows: Rows) -> None:
        self.C = c
