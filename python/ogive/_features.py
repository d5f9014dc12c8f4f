"""From whatever a caller passes as `X` to what the engine borrows, in a fit and after it."""

from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from ogive import _core, _options, _ranks
from ogive._inputs import CONVERSION, is_plain, row_weights, with_float_counts
from ogive._layout import Layout, layout_of_fit
from ogive._results import DataWarning, in_python, warn
from ogive._table import Table, as_table, has_names, has_text
from ogive._types import Array, Data, Options


class FeatureReader(BaseEstimator):  # type: ignore[misc]
    """Remembers what a fit's columns were, so that later rows are read alike."""

    options: Options | None
    n_features_in_: int
    _model: _core.Model | None = None
    _encoder: _core.Encoder | None = None
    _layout: Layout | None = None
    _threads = _options.USUAL_THREADS

    def _learn_features(
        self, X: Data, y: Data, sample_weight: Data, options: dict[str, Any]
    ) -> tuple[Any, Array | None, _core.Encoder | None]:
        """The features and weights of a new fit, and the encoder if they needed one."""
        if y is None:
            validate_data(self, X, y)
        self._threads = options["threads"] or 0
        self._layout = layout_of_fit(X, y)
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
            if self._layout:
                _options.number_columns(options, self._layout.names)
            return X, row_weights(sample_weight, X.shape[0]), None
        if not by_columns and not self._needs_encoder(X):
            x = validate_data(self, with_float_counts(X), **CONVERSION, **_ranks.row_checks())
            if self.options:
                _options.number_columns(options, self.__dict__.get("feature_names_in_", ()))
            return x, row_weights(sample_weight, x.shape[0]), None

        table = self._table(X)
        if table.labels:
            self._layout = Layout(targets=tuple(table.labels), places=tuple(table.labels.values()))
        elif self._layout and self._layout.ignored:  # The table lacks those, so places have moved.
            self._layout = Layout(targets=self._layout.targets)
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
        layout = Layout(*encoder.layout)
        self.n_features_in_ = len(layout.columns)
        if layout.has_header:
            self.feature_names_in_ = np.array(layout.columns, object)

    def _features(self, X: Data) -> Data:
        """The features of rows to predict."""
        if self._encoder is not None:
            assert self._model is not None
            usable = is_plain(X) and X.shape[1] == self._model.width and self._encoder.is_identity
            if usable and not has_names(X):
                return X
            encoded = self._guarded(self._encoder.encode, as_table(X), self._threads)
            for note in encoded.notes:
                if "unseen" in note:
                    warn(note, DataWarning)
            return encoded
        unnamed = "feature_names_in_" not in self.__dict__
        if unnamed and is_plain(X) and (self._layout is None or self._layout.admits(X)):
            return X
        check_is_fitted(self)
        if unnamed and self._layout and has_names(X) and self._layout.names:
            return as_table(X).numbers(self._layout.names)
        if isinstance(X, Table) or (is_plain(X) and has_names(X)):
            return as_table(X).numbers(self.__dict__.get("feature_names_in_"))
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
