"""What every estimator shares: its parameters, its report and file."""

import functools
import inspect
import os
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ogive import _core, _options, _ranks
from ogive._features import FeatureReader
from ogive._inputs import Rows, numbers, row_weights
from ogive._layout import Layout
from ogive._report import notebook_summary, write_report
from ogive._results import (
    FitSummary,
    in_python,
    parse_classes,
    warn_unless_converged,
)
from ogive._training_rows import remember
from ogive._types import Array, Data

SCALARS = frozenset((bool, int, float, str, type(None)))
# Checking parameters takes as long as a small fit, so those that passed are remembered.
MOST_REMEMBERED = 1024
_accepted: set[tuple[Any, ...]] = set()


class Estimator(FeatureReader):
    """The base of Ogive's estimators."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {}
    method: str
    _training_rows: tuple[Any, ...] | None = None

    def summary(self, X: Data = None, y: Data = None, sample_weight: Data = None) -> str:
        """The command line's report: the prior, the fit, notes, coefficients and their errors.

        With `X` and `y`, it adds the metrics on those rows.
        """
        model = self._explained_model()
        if X is None:
            return model.report(None, self._threads)
        x = self._features(X)
        rows = Rows(x, self._truth(y), row_weights(sample_weight, x.shape[0]))
        return model.report(rows, self._threads)

    def report(
        self,
        path: str | os.PathLike[str] | None = None,
        X: Data = None,
        y: Data = None,
        sample_weight: Data = None,
        offset: Data = None,
        *,
        plot: Sequence[str | int] | str | int = (),
        fits: Sequence["Estimator"] = (),
    ) -> str | None:
        """Writes one self-contained HTML page with charts or, with no path, returns it.

        Curves are drawn for `X` and `y`, or else for the training rows if those are still at hand.
        `plot` names one or two features to draw the model over, by default the strongest, and
        `fits` is a result of `fit_path`.
        """
        page = write_report(self, path, (X, y, sample_weight, offset), plot, fits)
        return page if path is None else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the model file, which `ogive.load`, the command line, C and C++ all read."""
        self._explained_model().save(os.fsencode(path))

    @property
    def fit_summary_(self) -> FitSummary | None:
        """The solver's account of the fit, with its trace. None for given weights."""
        # Only the reason for a failure names columns.
        plain = self._model if self._model is not None and self._model.converged else None
        fields = (plain or self._whole_model()).summary()
        return None if fields is None else FitSummary.of(fields)

    @property
    def notes_(self) -> list[str]:
        """What the fit assumed, left out or mended."""
        return [in_python(note) for note in self._whole_model().notes]

    @property
    def term_names_(self) -> Array:
        """A name for each column of the encoded rows, such as "age" or "plan=basic"."""
        return np.array(self._whole_model().terms, object)

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def __getstate__(self) -> dict[str, Any]:
        """The model holds the encoder too. A pickle holds none of the training rows."""
        state = {**super().__getstate__(), "_encoder": self._encoder is not None}
        state.pop("_training_rows", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        model = state.get("_model")
        super().__setstate__(
            state | {"_encoder": model.encoder if model and state["_encoder"] else None}
        )

    def _html_repr(self) -> str:
        """What scikit-learn gives a notebook."""
        return str(super()._html_repr()) + notebook_summary(self)

    def _remember(self, X: Data, y: Data, sample_weight: Data, offset: Data = None) -> None:
        """Across ranks, these rows are only a share of those that are fitted."""
        shared = _ranks.current.get()
        self._training_rows = None if shared else remember(X, y, sample_weight, offset)

    def _engine_options(self) -> dict[str, Any]:
        """Those that the parameters of this kind of estimator stand for."""
        raise NotImplementedError

    def _truth(self, y: Data) -> Array:
        """Labels as the engine's metrics take them."""
        return numbers(y, "y")

    def _current_model(self) -> _core.Model:
        assert self._model is not None
        return self._model

    def _whole_model(self) -> _core.Model:
        """With the names of its classes and columns, which a fit leaves out to save time."""
        check_is_fitted(self)
        model = self._current_model()
        names, classes = model.classes, getattr(self, "classes_", None)
        if classes is not None:
            parsed, classes = parse_classes(names), np.asarray(classes)
            if parsed.dtype != classes.dtype or not np.array_equal(parsed, classes):
                names = [str(label) for label in classes.tolist()]
        layout = self._layout or Layout()
        if (columns := self.__dict__.get("feature_names_in_")) is not None:
            layout = Layout(tuple(columns), targets=layout.targets, places=layout.places)
        return model.named(names, layout)

    def _explained_model(self) -> _core.Model:
        """The whole model, with standard errors if it can have them cheaply."""
        return self._whole_model()

    @classmethod
    @functools.cache
    def _defaults(cls) -> dict[str, Any]:
        """Of each parameter but `options`, from the most basic class that has it."""
        return {
            name: own.default
            for base in cls.__mro__
            if "__init__" in vars(base) and issubclass(base, Estimator)
            for name, own in inspect.signature(base).parameters.items()
            if name != "options"
        }

    def _all_options(self) -> dict[str, Any]:
        """Checks the parameters, and turns them into the engine's options."""
        own, defaults = self.__dict__, self._defaults()
        values = tuple(map(own.get, defaults))
        kinds = tuple(map(type, values))
        key = (type(self), values, kinds)
        if not SCALARS.issuperset(kinds):
            self._validate_params()
        elif key not in _accepted:
            self._validate_params()
            if len(_accepted) < MOST_REMEMBERED:
                _accepted.add(key)

        options = self._engine_options()
        options["solver"] = self.method
        if ranks := _ranks.current.get():
            options["ranks"] = ranks
        if own.get("random_state") is not None:
            options["seed"] = _ranks.gather(_options.seed_for(own["random_state"]))[0]
        if own.get("n_jobs") is not None:
            options["threads"] = _options.threads_for(own["n_jobs"])
        extra = self.options or {}
        for name, value in extra.items():
            if name in options:
                raise _core.OptionError(f"the option {name!r} is set by the estimator's parameters")
            options[name] = value
        options.setdefault("threads", _options.USUAL_THREADS)
        if own.get("verbose") or "on_iteration" in extra:
            verbose = own.get("verbose", 0)
            options["on_iteration"] = _options.watcher(verbose, extra.get("on_iteration"))
        return options

    def _is_given(self, name: str) -> bool:
        """Whether a parameter differs from its default."""
        return bool(self.__dict__[name] != self._defaults().get(name))

    def _adopt(self, model: _core.Model) -> None:
        self._model = model
        verbose = self.__dict__.get("verbose")
        if (verbose or not model.converged) and (fields := model.summary()):
            if fields["stop"] == "no-finite-optimum":
                fields = self._whole_model().summary() or fields
            if verbose:
                print(f"{fields['solver']}: {in_python(fields['reason'])}")
            warn_unless_converged(FitSummary.of(fields))
