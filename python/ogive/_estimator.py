"""What every estimator shares: its parameters, its input, and its report and file."""

import functools
import inspect
import os
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NoReturn

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ogive import _core, _options, _ranks
from ogive._inputs import CONVERSION, Rows, is_plain, numbers, row_weights, with_float_counts
from ogive._report import notebook_summary, write_report
from ogive._results import (
    DataWarning,
    FitSummary,
    in_python,
    parse_classes,
    warn,
    warn_unless_converged,
)
from ogive._table import Table, as_table, has_text
from ogive._training_rows import remember
from ogive._types import Array, Data, Options

SCALARS = frozenset((bool, int, float, str, type(None)))
# Checking parameters takes as long as a small fit, so those that passed are remembered.
MOST_REMEMBERED = 1024
_accepted: set[tuple[Any, ...]] = set()


class Estimator(BaseEstimator):  # type: ignore[misc]
    """The base of Ogive's estimators."""

    _parameter_constraints: ClassVar[dict[str, Any]] = {}
    method: str
    options: Options | None
    n_features_in_: int
    _model: _core.Model | None = None
    _encoder: _core.Encoder | None = None
    _targets: tuple[str, ...] = ()
    _target_places: tuple[int, ...] = ()
    _threads = _options.USUAL_THREADS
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
        columns = list(getattr(self, "feature_names_in_", ()))
        return model.named(names, columns, self._targets, self._target_places)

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
        for name in extra.keys() & options.keys():
            raise _core.OptionError(f"the option {name!r} is set by the estimator's parameters")
        options.update(extra)
        options.setdefault("threads", _options.USUAL_THREADS)
        if own.get("verbose") or "on_iteration" in extra:
            verbose = own.get("verbose", 0)
            options["on_iteration"] = _options.watcher(verbose, extra.get("on_iteration"))
        return options

    def _is_given(self, name: str) -> bool:
        """Whether a parameter differs from its default."""
        return bool(self.__dict__[name] != self._defaults().get(name))

    def _learn_features(
        self, X: Data, y: Data, sample_weight: Data, options: dict[str, Any]
    ) -> tuple[Any, Array | None, _core.Encoder | None]:
        """The features and weights of a new fit, and the encoder if they needed one."""
        if y is None:
            validate_data(self, X, y)
        self._threads = options["threads"] or 0
        self._targets = () if type(y) is np.ndarray else _target_names(y)
        self._target_places = ()
        self._model = self._encoder = None
        self.__dict__.pop("feature_names_in_", None)
        self.__dict__.pop("coef_", None)
        by_columns = self.options and not _options.COLUMN_OPTIONS.isdisjoint(self.options)
        if _ranks.current.get():
            _ranks.require_same_columns(X)
            by_columns = any(
                _ranks.gather(bool(by_columns) or (not is_plain(X) and self._needs_encoder(X)))
            )
        if not by_columns and is_plain(X):
            self.n_features_in_ = X.shape[1]
            return X, row_weights(sample_weight, X.shape[0]), None
        if not by_columns and not self._needs_encoder(X):
            x = validate_data(self, with_float_counts(X), **CONVERSION, **_ranks.row_checks())
            if self.options:
                _options.number_columns(options, self.__dict__.get("feature_names_in_", ()))
            return x, row_weights(sample_weight, x.shape[0]), None

        table = self._table(X)
        if table.labels:
            self._targets, self._target_places = zip(*table.labels.items(), strict=True)
        weights = row_weights(sample_weight, len(table))
        roles = _merged_roles(table.options, options)
        encoder = self._guarded(_core.learn_encoder, table, weights, options | roles)
        for note in encoder.notes:
            if note.startswith("left out"):
                warn(in_python(note), DataWarning)
        self._use_encoder(encoder)
        return encoder.encode(table, self._threads), weights, encoder

    def _needs_encoder(self, X: Data) -> bool:
        return has_text(X)

    def _table(self, X: Data) -> Table:
        return as_table(X)

    def _use_encoder(self, encoder: _core.Encoder) -> None:
        self._encoder = encoder
        names = encoder.columns
        self.n_features_in_ = len(names)
        if encoder.has_header:
            self.feature_names_in_ = np.array(names, object)

    def _features(self, X: Data) -> Data:
        """The features of rows to predict."""
        if self._encoder is not None:
            assert self._model is not None
            if is_plain(X) and X.shape[1] == self._model.width and self._encoder.is_identity:
                return X
            encoded = self._guarded(self._encoder.encode, as_table(X), self._threads)
            for note in encoded.notes:
                if "unseen" in note:
                    warn(note, DataWarning)
            return encoded
        if is_plain(X) and "feature_names_in_" not in self.__dict__:
            return X
        check_is_fitted(self)
        if isinstance(X, Table):
            return X.numbers(self.__dict__.get("feature_names_in_"))
        return validate_data(self, with_float_counts(X), reset=False, **CONVERSION)

    def _guarded(self, call: Callable[..., Any], *arguments: Data) -> Data:
        try:
            return call(*arguments)
        except (_core.InputError, _core.OptionError) as error:
            raise type(error)(in_python(str(error))) from None

    def _explain(self, error: Exception, x: Data, y: Data = "no_validation") -> NoReturn:
        """Puts scikit-learn's words for bad input, if it has any, before the engine's."""
        message = in_python(str(error))
        if isinstance(error, _core.InputError) and is_plain(x):
            stand_in = type(self).__new__(type(self))
            stand_in.__dict__ = self.__dict__.copy()
            stand_in.__dict__.pop("feature_names_in_", None)
            tags = self.__sklearn_tags__().input_tags
            finite = "allow-nan" if tags.allow_nan else True
            checks = CONVERSION | {"ensure_all_finite": finite}
            if not isinstance(y, str):
                checks["multi_output"] = True
            try:
                validate_data(stand_in, x, y, reset=False, **checks)
                if tags.positive_only:
                    check_non_negative(x, f"{type(self).__name__} (input X)")
            except ValueError as usual:
                message = f"{str(usual).splitlines()[0]} ({message})"
        raise type(error)(message) from None

    def _adopt(self, model: _core.Model) -> None:
        self._model = model
        verbose = self.__dict__.get("verbose")
        if (verbose or not model.converged) and (fields := model.summary()):
            if fields["stop"] == "no-finite-optimum":
                fields = self._whole_model().summary() or fields
            if verbose:
                print(f"{fields['solver']}: {in_python(fields['reason'])}")
            warn_unless_converged(FitSummary.of(fields))


def _target_names(y: Data) -> tuple[str, ...]:
    names = getattr(y, "columns", None)
    names = [getattr(y, "name", None)] if names is None else list(names)
    return tuple(names) if all(name and isinstance(name, str) for name in names) else ()


def _merged_roles(own: dict[str, Any], options: Options) -> dict[str, Any]:
    """A table's own roles, which give way for each column that `options` names."""
    given = {
        role: [str(name) for name in np.atleast_1d(options[role])]
        for role in options.keys() & _options.COLUMN_OPTIONS - {"date_format"}
    }
    named = {name for names in given.values() for name in names}
    merged = {} if "only" in given else dict(own)
    for role in merged.keys() - {"date_format"}:
        merged[role] = [name for name in merged[role] if name not in named] + given.get(role, [])
    if "date_format" in options:
        merged.pop("date_format", None)
    return merged
