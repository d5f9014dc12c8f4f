"""Estimating one distribution's parameters, with conjugate priors."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from ogive import _core
from ogive._options import USUAL_THREADS
from ogive._table import column_of
from ogive._types import Array, Data


class Parameter(NamedTuple):
    """NaN stands for a number that does not exist, and `Estimate.notes` says why."""

    name: str
    #: The level or the columns that it belongs to, where there are several.
    indices: list[int]
    maximum_likelihood: float
    #: The posterior's joint mode, its mean, and the ends of the credible interval.
    mode: float
    mean: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Estimate:
    """The result of `estimate`. `result["p"]` is a parameter, and `result["p", 2]` one of many."""

    parameters: list[Parameter]
    #: The posterior's family, such as "beta", and its own parameters.
    posterior: str
    posterior_parameters: dict[str, Array]
    #: Whether the posterior has a finite integral.
    proper: bool
    log_likelihood: float
    #: The weight of the rows that were used, and of those left out for a missing value.
    weight: float
    missing_weight: float
    notes: list[str]
    #: For text, the level that each index stands for.
    levels: list[str] | None
    _estimator: _core.Estimator = field(repr=False, compare=False)

    def __getitem__(self, key: str | tuple[Any, ...]) -> Parameter:
        name, *indices = (key,) if isinstance(key, str) else key
        for parameter in self.parameters:
            named = [self.levels[at] for at in parameter.indices] if self.levels else None
            if parameter.name == name and indices in (parameter.indices, named):
                return parameter
        raise KeyError(key)

    def update(self, x: Data, sample_weight: Data = None) -> Self:
        """The estimate from the rows so far and these too."""
        return self._of(self._estimator, x, sample_weight, self.levels or [])

    def merge(self, other: Self) -> Self:
        """The estimate from the rows of both, under this one's prior."""
        if self.levels != other.levels:
            raise ValueError("estimates can be merged only if they have the same levels")
        return self._from(self._estimator.merged(other._estimator), self.levels)

    def sample_posterior(self, count: int, seed: int = 0) -> Array:
        """Draws of the parameters, with a column for each."""
        return self._estimator.sample_posterior(count, seed).reshape(count, len(self.parameters))

    def sample(self, count: int, seed: int = 0, trials: int = 1) -> Array:
        """New data from the distribution at the posterior's mode. `trials` is a multinomial's."""
        draws = self._estimator.sample(count, seed, trials)
        if self.levels:
            return np.array(self.levels, object)[draws.astype(np.intp)]
        return draws if len(draws) == count else draws.reshape(count, -1)

    @classmethod
    def _of(cls, estimator: _core.Estimator, x: Data, weight: Data, levels: list[str]) -> Self:
        values = x.tocsr().astype(float, copy=False) if hasattr(x, "tocsr") else np.asarray(x)
        if values.dtype.kind in "OUS" and (levels or any(isinstance(v, str) for v in values.flat)):
            if values.size != len(values):
                raise ValueError("text must be one column")
            _, codes, own = column_of("", values.ravel())
            levels = levels + sorted(set(own or ()) - set(levels))
            position = {level: at for at, level in enumerate(levels)}
            values = np.array([*(position[level] for level in own or ()), np.nan])[codes]
        elif values.dtype != np.float32:
            values = values.astype(float, copy=False)
        weights = None if weight is None else np.asarray(weight, float)
        return cls._from(estimator.updated(values, weights, USUAL_THREADS), levels or None)

    @classmethod
    def _from(cls, estimator: _core.Estimator, levels: list[str] | None) -> Self:
        fields = estimator.estimates()
        fields["parameters"] = [Parameter(*parameter) for parameter in fields["parameters"]]
        return cls(**fields, levels=levels, _estimator=estimator)


def estimate(
    x: Data, distribution: str = "gaussian", *, sample_weight: Data = None, **prior: Data
) -> Estimate:
    """Estimates a distribution's parameters: maximum likelihood, posterior mode, mean, interval.

    Parameters
    ----------
    x
        One column; or several, for "gaussian" and "multinomial". Rows with NaN are left out.
    distribution
        "bernoulli", "categorical", "multinomial", "gaussian", "exponential", "poisson" or
        "uniform". The first two also take text.
    sample_weight
        Frequencies.
    **prior
        The options of "estimate" in `describe_options`, such as `concentration=(2, 2)` or
        `level=0.9`. Without them, the prior is flat.
    """
    estimator = _core.Estimator({"distribution": distribution, **prior})
    result = Estimate._of(estimator, x, sample_weight, [])
    if result.levels and distribution not in ("bernoulli", "categorical"):
        raise ValueError(f"a {distribution} distribution needs numbers, not text")
    return result
