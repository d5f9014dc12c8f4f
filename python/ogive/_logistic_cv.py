"""Logistic regression whose prior is chosen by cross-validation."""

import math
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import linear_model
from sklearn.metrics import get_scorer
from sklearn.model_selection import check_cv
from sklearn.utils.class_weight import compute_class_weight

from ogive import _core, _ranks
from ogive._inputs import Labels, Rows
from ogive._logistic import RATIOS, UNSET, LogisticEstimator, LogisticRegression
from ogive._types import Array, Data, Options

WARN = "warn"
USUAL_FOLDS = 5
#: Scores that the engine finds itself, from its accuracy and mean negative log-likelihood.
OWN_SCORES = {"accuracy": (0, 1.0), "neg_log_loss": (1, -1.0)}


class LogisticRegressionCV(LogisticEstimator):
    """Cross-validated logistic regression, with the parameters and attributes of scikit-learn's.

    Each fold follows one path through `Cs` on the shared rows, with the held-out ones at weight
    zero. `tol`, `max_iter`, `solver`, `n_jobs`, `method`, `standardize` and `options` are as in
    `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = linear_model.LogisticRegressionCV._parameter_constraints

    def __init__(
        self,
        *,
        Cs: Data = 10,
        l1_ratios: Data = WARN,
        fit_intercept: bool = True,
        cv: Data = None,
        dual: bool = False,
        penalty: str = UNSET,
        scoring: Data = WARN,
        solver: str = "lbfgs",
        tol: float = 1e-4,
        max_iter: int = 100,
        class_weight: dict[Any, float] | str | None = None,
        n_jobs: int | None = None,
        verbose: int = 0,
        refit: bool = True,
        intercept_scaling: float = 1.0,
        random_state: int | np.random.RandomState | None = None,
        use_legacy_attributes: bool | str = WARN,
        method: str = "auto",
        standardize: bool = False,
        options: Options | None = None,
    ) -> None:
        self.Cs = Cs
        self.l1_ratios = l1_ratios
        self.fit_intercept = fit_intercept
        self.cv = cv
        self.dual = dual
        self.penalty = penalty
        self.scoring = scoring
        self.solver = solver
        self.tol = tol
        self.max_iter = max_iter
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.verbose = verbose
        self.refit = refit
        self.intercept_scaling = intercept_scaling
        self.random_state = random_state
        self.use_legacy_attributes = use_legacy_attributes
        self.method = method
        self.standardize = standardize
        self.options = options

    def fit(self, X: Data, y: Data, sample_weight: Data = None, groups: Data = None) -> Self:
        """Scores each `C` and `l1_ratio` on each fold, and fits the best. `groups` goes to `cv`."""
        _ranks.refuse("LogisticRegressionCV (unlike LogisticRegression.cross_validate)")
        options = self._all_options()
        if options.get("fractional_labels"):
            raise ValueError("scores need classes; use LogisticRegression.cross_validate")
        given, ratios = self._ratios()
        cs = np.logspace(-4, 4, self.Cs) if np.ndim(self.Cs) == 0 else np.asarray(self.Cs, float)
        rows, labels = self._prepare(X, y, sample_weight, None, options)
        if isinstance(rows.x, _core.Encoded):
            rows = rows._replace(x=rows.x.matrix())
        found = self._run(lambda rows: _core.distinct_labels(rows.y, rows.weights, None), rows)
        if len(found) < 2 or rows.x.shape[0] != len(rows.y):
            self._run(_core.fit_regression, rows, options, None)  # The engine says what is wrong.
        self.classes_ = labels.decode(found)
        if options.pop("balance_classes", False):
            options["class_weight"] = compute_class_weight(
                "balanced", classes=np.unique(rows.y), y=rows.y, sample_weight=rows.weights
            )[np.isin(np.unique(rows.y), found)]

        cv = self.cv
        if cv is None and len(rows.y) < USUAL_FOLDS * len(found):
            cv = int(np.clip(np.unique(rows.y, return_counts=True)[1].max(), 2, USUAL_FOLDS))
        splits = check_cv(cv, rows.y, classifier=True).split(rows.x, rows.y, groups)
        folds = [self._try_fold(rows, found, options, split, ratios, cs) for split in splits]
        # Each is indexed by fold, ratio and C.
        paths, scores, iterations = (np.array(part) for part in zip(*folds, strict=True))

        by_c = scores.transpose(0, 2, 1)
        votes = [by_c.sum(axis=0)] if self.refit else by_c
        best = [np.unravel_index(np.argmax(vote), vote.shape) for vote in votes]
        c = float(np.mean([cs[at] for at, _ in best]))
        ratio = float(np.mean([ratios[at] for _, at in best]))
        chosen = best * len(folds) if self.refit else best
        mean = np.mean([path[r, at] for path, (at, r) in zip(paths, chosen, strict=True)], axis=0)
        start = np.ascontiguousarray(mean[:, :-1]), mean[:, -1]
        final = options | self._prior(c, ratio) | ({} if self.refit else {"max_iter": 0})
        model = self._run(_core.fit_regression, rows, final, start)
        self._finish(model if self.refit else model.as_given(), labels)
        if not self.refit:
            self.coef_, self.intercept_ = start
        self._set_tables(paths, scores, iterations, cs, given, (c, ratio))
        return self

    def score(self, X: Data, y: Data, sample_weight: Data = None) -> float:
        """The score that `scoring` names."""
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        return float(get_scorer(self._scoring())(self, X, y, **weights))

    def _scoring(self) -> Data:
        return "accuracy" if self.scoring in (None, WARN) else self.scoring

    def _ratios(self) -> tuple[bool, list[float]]:
        """Whether ratios were given, and those to try."""
        given = self.l1_ratios is not None and not isinstance(self.l1_ratios, str)
        ratios = [float(ratio) for ratio in self.l1_ratios] if given else []
        if self.penalty in RATIOS:
            if any(ratio != RATIOS[self.penalty] for ratio in ratios):
                raise ValueError(f"l1_ratios={self.l1_ratios} contradicts penalty={self.penalty}")
            return given, ratios or [RATIOS[self.penalty]]
        if (given or self.penalty != UNSET) and not (
            ratios and 0 <= min(ratios) <= max(ratios) <= 1
        ):
            raise ValueError(
                "l1_ratios must be an array-like of numbers between 0 and 1; "
                f"got (l1_ratios={self.l1_ratios!r})"
            )
        return given, ratios or [0.0]

    def _try_fold(
        self,
        rows: Rows,
        labels: list[float],
        options: dict[str, Any],
        split: tuple[Array, Array],
        ratios: list[float],
        cs: Array,
    ) -> tuple[Array, Array, Array]:
        """The weights, with the intercept last, the scores and the iterations of each fit."""
        train, test = split
        weights = np.zeros(len(rows.y))
        np.add.at(weights, train, 1.0)
        training = rows._replace(weights=weights * (1 if rows.weights is None else rows.weights))
        present = self._run(lambda own: _core.distinct_labels(own.y, own.weights, None), training)
        kept = np.isin(labels, present)
        if "class_weight" in options:
            options = options | {"class_weight": np.asarray(options["class_weight"])[kept]}
        positions = np.searchsorted(labels, rows.y[test]).clip(max=len(labels) - 1)
        held_out = Rows(
            rows.x[test], positions, None if rows.weights is None else rows.weights[test]
        )
        results = []
        for ratio in ratios:
            for model in self._follow(training, options, ratio, cs):
                self._adopt(model)
                coef, intercept = _with_absent_classes(*self._symmetric_weights(model), kept)
                score = self._score(coef, intercept, held_out)
                results.append(
                    (np.column_stack([coef, intercept]), score, max(1, model.iterations))
                )
        parts = (np.array(part) for part in zip(*results, strict=True))
        paths, scores, iterations = (a.reshape(len(ratios), len(cs), *a.shape[1:]) for a in parts)
        return paths, scores, iterations

    def _follow(
        self, rows: Rows, options: dict[str, Any], ratio: float, cs: Array
    ) -> list[_core.Model]:
        finite = cs[cs != math.inf]
        path = options | self._prior(1, ratio) | {"C": None, "path": True, "c_values": finite}
        models = iter(self._run(_core.fit_path, rows, path) if len(finite) else ())
        free = options | self._prior(math.inf, ratio)
        return [
            self._run(_core.fit_regression, rows, free, None) if c == math.inf else next(models)
            for c in cs
        ]

    def _score(self, coef: Array, intercept: Array, rows: Rows) -> float:
        scoring = self._scoring()
        if isinstance(scoring, str) and scoring in OWN_SCORES:
            at, sign = OWN_SCORES[scoring]
            model = _core.with_weights(None, coef, intercept, True)
            return sign * model.accuracy_and_loss(rows, self._threads)[at]
        weights = {} if rows.weights is None else {"sample_weight": rows.weights}
        fitted = LogisticRegression.from_weights(coef, intercept, self.classes_)
        return float(get_scorer(scoring)(fitted, rows.x, self.classes_[rows.y], **weights))

    def _set_tables(
        self,
        paths: Array,
        scores: Array,
        iterations: Array,
        cs: Array,
        given: bool,
        best: tuple[float, float],
    ) -> None:
        """Lays the results out as scikit-learn does, in its older form or its newer."""
        paths = paths if self.fit_intercept else paths[..., :-1]
        self.Cs_ = cs
        self.l1_ratios_ = np.asarray(self.l1_ratios if given else [None])
        self.C_: Any
        self.l1_ratio_: Any
        self.scores_: Any
        self.coefs_paths_: Any
        if self.use_legacy_attributes is False:
            self.C_, self.l1_ratio_ = best
            self.coefs_paths_, self.scores_, self.n_iter_ = paths, scores, iterations
            return

        def older(table: Array) -> Array:
            return table.swapaxes(1, 2) if given else table[:, 0]

        scored = self.classes_[1:] if len(self.classes_) == 2 else self.classes_
        self.C_ = np.full(len(scored), best[0])
        self.l1_ratio_ = np.array([best[1] if given or not self.refit else None] * len(scored))
        self.coefs_paths_ = {label: older(paths[:, :, :, k]) for k, label in enumerate(scored)}
        self.scores_ = {label: older(scores) for label in scored}
        self.n_iter_ = older(iterations)[None].astype(np.int32)

    def _tune(self, *arguments: Data) -> tuple[Self, Rows, Labels, Any]:
        raise TypeError("call this on a LogisticRegression")


def _with_absent_classes(coef: Array, intercept: Array, kept: Array) -> tuple[Array, Array]:
    """A class that a fold's training rows lack gets a score so low that it is never predicted."""
    if kept.all():
        return coef, intercept
    all_coef, all_intercepts = np.zeros((len(kept), coef.shape[1])), np.full(len(kept), -1e4)
    all_intercepts[kept] = 0
    scored = np.flatnonzero(kept)[-len(coef) :]
    all_coef[scored], all_intercepts[scored] = coef, intercept
    return all_coef, all_intercepts
