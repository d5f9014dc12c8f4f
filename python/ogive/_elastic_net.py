"""The lasso and the elastic net."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn import linear_model

from ogive import _core, _ranks
from ogive._inputs import Rows
from ogive._logistic import prior_options
from ogive._regressor import Regressor
from ogive._types import Array, Data, Options


class ElasticNet(Regressor):
    """The elastic net, with the parameters and attributes of scikit-learn's.

    Minimises `mean(error^2) / 2 + alpha (l1_ratio |w|_1 + (1 - l1_ratio) |w|^2 / 2)`, where the
    mean is weighted. `precompute` and `selection` choose a route to the same optimum, and the
    engine takes its own. `tol`, `max_iter`, `method`, `standardize` and `options` are as in
    `LogisticRegression`.
    """

    _parameter_constraints: ClassVar = linear_model.ElasticNet._parameter_constraints
    __metadata_request__fit: ClassVar = {"check_input": "$UNUSED$"}

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        l1_ratio: float = 0.5,
        fit_intercept: bool = True,
        precompute: bool | Array = False,
        max_iter: int | None = 1000,
        copy_X: bool = True,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: int | np.random.RandomState | None = None,
        selection: str = "cyclic",
        method: str = "auto",
        standardize: bool = False,
        options: Options | None = None,
    ) -> None:
        self.alpha = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.precompute = precompute
        self.max_iter = max_iter
        self.copy_X = copy_X
        self.tol = tol
        self.warm_start = warm_start
        self.positive = positive
        self.random_state = random_state
        self.selection = selection
        self.method = method
        self.standardize = standardize
        self.options = options

    def fit(  # type: ignore[override]
        self,
        X: Data,
        y: Data,
        sample_weight: Data = None,
        check_input: bool = True,
        offset: Data = None,
    ) -> Self:
        """Fits the model. Checks cost no time here, so they run whatever `check_input` says."""
        return self._fit(X, y, sample_weight, offset)

    @property
    def sparse_coef_(self) -> Data:
        """`coef_` as a sparse matrix."""
        return sparse.csr_matrix(np.atleast_2d(self.coef_))

    @staticmethod
    def path(
        X: Data,
        y: Data,
        *,
        l1_ratio: float = 0.5,
        eps: float = 1e-3,
        alphas: Data = 100,
        **parameters: Data,
    ) -> tuple[Array, Array, Array]:
        """scikit-learn's `enet_path`, for one target: falling alphas, weights and gaps."""
        if np.ndim(y) != 1:
            raise ValueError("path takes one target; fit_path takes several")
        net = ElasticNet(l1_ratio=l1_ratio, fit_intercept=False, **parameters)
        if np.isscalar(alphas):
            fits = net.fit_path(X, y, c_count=int(np.asarray(alphas)), c_span=1 / eps)
        else:
            fits = net.fit_path(X, y, c_values=np.sort(1 / (len(y) * np.asarray(alphas, float))))
        rows = [(fit.alpha, fit.coef_, fit.dual_gap_) for fit in fits]
        found, weights, gaps = map(np.array, zip(*rows, strict=True))
        return found, weights.T, gaps

    def _prior(self, rows: Rows | None) -> dict[str, Any]:
        total = 1.0 if rows is None else _total_weight(rows)
        return (
            prior_options(1 / (self.alpha * total), self.l1_ratio)
            if self.alpha
            else {"prior": "none"}
        )

    def _set_strength(self, c: float, rows: Rows) -> None:
        self.alpha = 1 / (c * _total_weight(rows))

    def _finish(self, model: _core.Model, context: Rows) -> None:
        targets = int(np.prod(context.y.shape[1:]))
        iterations, gap = max(1, model.iterations), model.gap / _total_weight(context)
        self.n_iter_ = iterations if targets == 1 else [iterations] * targets
        self.dual_gap_ = gap if targets == 1 else np.full(targets, gap)
        self._set_weights(model, context, flat=targets == 1)


def _total_weight(rows: Rows) -> float:
    """1 for weights that the engine will refuse, so that it is the engine that says why."""
    total = len(rows.y) if rows.weights is None else float(rows.weights.sum(dtype=float))
    total = sum(_ranks.gather(total))
    return total if 0 < total < np.inf else 1.0


class Lasso(ElasticNet):
    """The lasso, with the parameters and attributes of scikit-learn's. See `ElasticNet`."""

    _parameter_constraints: ClassVar = linear_model.Lasso._parameter_constraints

    def __init__(
        self,
        alpha: float = 1.0,
        *,
        fit_intercept: bool = True,
        precompute: bool | Array = False,
        copy_X: bool = True,
        max_iter: int | None = 1000,
        tol: float = 1e-4,
        warm_start: bool = False,
        positive: bool = False,
        random_state: int | np.random.RandomState | None = None,
        selection: str = "cyclic",
        method: str = "auto",
        standardize: bool = False,
        options: Options | None = None,
    ) -> None:
        super().__init__(
            alpha,
            l1_ratio=1.0,
            fit_intercept=fit_intercept,
            precompute=precompute,
            max_iter=max_iter,
            copy_X=copy_X,
            tol=tol,
            warm_start=warm_start,
            positive=positive,
            random_state=random_state,
            selection=selection,
            method=method,
            standardize=standardize,
            options=options,
        )
